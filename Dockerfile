FROM python:3.13-slim
RUN --mount=target=/source pip install --no-cache-dir --constraint /source/constraints.txt /source \
    && useradd --system --create-home --home-dir /data topicbot
USER topicbot
WORKDIR /data
VOLUME /data
HEALTHCHECK --interval=60s --start-period=60s CMD ["topicbot", "health"]
ENTRYPOINT ["topicbot"]
CMD ["serve"]
