"""Shows a comparison of discussion methods as text, as JSON and as plots like figures 6.2 to 6.6 of the thesis."""

from collections.abc import Sequence
from pathlib import Path

from analysis.thesis.methods import METHODS
from bot.evaluation.discussions import Comparison, Result, Score
from bot.evaluation.plots import Panel, save_plot
from bot.evaluation.tables import table

MEASURES = {
    "ari": "ARI",
    "ami": "AMI",
    "v_measure": "V-measure",
    "homogeneity": "Homogeneity",
    "completeness": "Completeness",
}


def as_text(comparison: Comparison) -> str:
    best = max(comparison.methods, key=lambda result: result.chosen.agreement.ari)
    swept = [result for result in comparison.methods if result.name in METHODS]
    parts = [
        f"{comparison.period}: {comparison.messages:,} messages, with their threads hidden. "
        f"Scored on the {comparison.threaded_messages:,} that are in {comparison.threads:,} threads.",
        _scores("Method", comparison.methods),
        f"Best by ARI: {best.name}.",
    ]
    if swept:
        parts += ["Mean ARI from one cluster for 27 messages to one for 2.7, by term weighting:", _means(swept)]
    if comparison.algorithms:
        parts += [
            f"Algorithms, on the {comparison.algorithm_distance} distances of {comparison.algorithm_messages:,} "
            "messages. DBSCAN and HDBSCAN are at their best setting:",
            _scores("Algorithm", comparison.algorithms),
        ]
    return "\n\n".join(parts)


def _scores(kind: str, results: Sequence[Result]) -> str:
    rows = [(result.name, result.chosen.clusters, *result.chosen.agreement) for result in results]
    return table([kind, "Discussions", *MEASURES.values()], rows)


def _means(results: Sequence[Result]) -> str:
    rows = []
    for result in results:
        blend = result.blend
        ratio = blend and f"{blend.ratio:g}, " + (f"tuned on {blend.tuned_on}" if blend.tuned_on else "not tuned")
        rows.append((result.name, result.pure_mean_ari, result.context_mean_ari, ratio))
    return table(["Method", "Pure", "Context", "Blend ratio"], rows)


def as_json(comparison: Comparison) -> dict[str, object]:
    return vars(comparison) | {
        "methods": [_result_json(result) for result in comparison.methods],
        "algorithms": [_result_json(result) for result in comparison.algorithms],
    }


def _result_json(result: Result) -> dict[str, object]:
    fields = {name: value for name, value in vars(result).items() if name != "chosen"} | _score_json(result.chosen)
    curve = [_score_json(score) for score in result.curve]
    return fields | {"blend": result.blend and result.blend._asdict(), "curve": curve}


def _score_json(score: Score) -> dict[str, object]:
    return {"clusters": score.clusters, **score.agreement._asdict()}


def save_plots(comparison: Comparison, folder: Path) -> list[Path]:
    def panel(measure: str, results: Sequence[Result], title: str = "") -> Panel:
        lines = {r.name: [(score.clusters, getattr(score.agreement, measure)) for score in r.curve] for r in results}
        return Panel("Discussions found", MEASURES[measure], lines, title)

    def named(*names: str) -> list[Result]:
        return [result for result in comparison.methods if result.name in names]

    silences = [result for result in comparison.methods if result.name.startswith("silence")]
    silence = max(silences, key=lambda result: result.chosen.agreement.ari).name
    figures = {
        "ari": [
            panel("ari", named("vsm", "lsa", "wcd", "wmd"), "Single distances"),
            panel("ari", named("wmd", "blend-wcd", "blend-wmd"), "Blends"),
            panel("ari", named("blend-wmd", "linker", silence), "Beside the default"),
        ],
        "v-measure": [panel(measure, named(*METHODS)) for measure in ("v_measure", "homogeneity", "completeness")],
        "algorithms": [panel(measure, comparison.algorithms) for measure in ("ari", "ami")],
    }
    paths = []
    for name, panels in figures.items():
        if drawn := [panel for panel in panels if panel.lines]:
            paths.append(folder / f"discussions-{name}.png")
            order = [] if name == "algorithms" else [*METHODS, "linker", silence]
            save_plot(paths[-1], drawn, comparison.period, order)
    return paths
