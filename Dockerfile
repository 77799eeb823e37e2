FROM python:3.13-slim
RUN apt-get update && apt-get install -y --no-install-recommends fonts-dejavu-core && rm -r /var/lib/apt/lists
RUN --mount=target=/source pip install --no-cache-dir --constraint /source/constraints.txt /source \
    && useradd --system --create-home --home-dir /data topicbot
USER topicbot
WORKDIR /data
VOLUME /data
HEALTHCHECK --interval=60s --start-period=60s CMD ["topicbot", "health"]
ENTRYPOINT ["topicbot"]
CMD ["serve"]
