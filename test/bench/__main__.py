"""Runs the chosen jobs and prints one Markdown report. Progress goes to standard error."""

import argparse
import sys

from . import (
    agreement,
    distributions,
    evaluation,
    groups,
    inputs,
    judges,
    leaks,
    pairs,
    pooling,
    propagation,
    raters,
    scaling,
    scores,
    segments,
    selections,
    text,
    viewpoints,
)
from .data import Data
from .measure import Bench
from .report import Report
from .server import Server

JOBS = {
    "propagation": {
        "rwr": propagation.rwr,
        "lcgc": propagation.lcgc,
        "arw": propagation.arw,
        "text_ids": propagation.text_ids,
        "time_window": propagation.time_window,
        "thin_graphs": propagation.thin_graphs,
        "folds": propagation.folds,
        "real_graphs": propagation.real_graphs,
        "up_votes": viewpoints.up_votes,
        "down_votes": viewpoints.down_votes,
        "probabilities": viewpoints.probabilities,
        "explanation": viewpoints.explanation,
    },
    "inputs": {"look_alikes": inputs.look_alikes, "csv_rows": inputs.csv_rows},
    "distributions": {
        "label_dist_agg": distributions.label_dist_agg,
        "growing_sum": distributions.growing_sum,
        "item_dists": distributions.item_dists,
    },
    "raters": {
        "agreement": agreement.agreement,
        "rater_pairs": agreement.rater_pairs,
        "infer_labels": raters.infer_labels,
        "calibrated": raters.by_calibrated,
        "mace": raters.by_mace,
        "glad": raters.by_glad,
        "many_labels": raters.many_labels,
        "compare_consensus": raters.compare_consensus,
    },
    "selections": {"selection_agreement": selections.selection_agreement},
    "segments": {"compare_segments": segments.compare_segments},
    "scores": {
        "insteval": scores.insteval,
        "score_fits": scores.score_fits,
        "compare_systems": scores.compare_systems,
    },
    "pairs": {
        "arena": pairs.arena,
        "controlled_arena": pairs.controlled_arena,
        "preferences": pairs.preferences,
    },
    "pooling": {
        "cluster_labels": pooling.cluster_labels,
        "multinomial": pooling.multinomial,
        "gaussian": pooling.gaussian,
        "lda": pooling.lda,
    },
    "evaluation": {
        "ranking_power": evaluation.ranking_power,
        "compare_classifiers": evaluation.compare_classifiers,
        "estimate_mean": judges.estimate_mean,
        "alt_test": judges.alt_test,
        "calibrate_predictions": judges.calibrate_predictions,
        "calibration_report": judges.calibration_report,
    },
    "text": {"linear": text.linear, "cnn": text.cnn},
    "groups": {
        "by_group": groups.by_group,
        "repeated_groups": groups.repeated_groups,
        "joined_results": groups.joined_results,
        "trigger": groups.trigger,
    },
    "growth": {"large_graph": propagation.large_graph, "scaling": scaling.scaling, "leaks": leaks.leaks},
}
ON_REQUEST = "growth"


def parse_arguments():
    parser = argparse.ArgumentParser(
        prog="test/bench/run",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        epilog="families and their jobs:\n"
        + "\n".join(f"  {family}: {' '.join(jobs)}" for family, jobs in JOBS.items()),
    )
    parser.add_argument("names", nargs="*", help=f"jobs or families (default: all but {ON_REQUEST})")
    parser.add_argument("--scale", type=float, default=1, help="factor on the size of every job")
    parser.add_argument("--turns", type=int, default=3, help="timings to take the median of")
    parser.add_argument("--no-peers", action="store_true", help="time subjgt alone")
    arguments = parser.parse_intermixed_args()
    if unknown := set(arguments.names).difference(JOBS, *JOBS.values()):
        parser.error(f"no such job: {', '.join(sorted(unknown))} (--help lists them)")
    if not arguments.scale > 0 or arguments.turns < 1:
        parser.error("--scale and --turns must be positive")
    return arguments


def chosen_jobs(names):
    names = set(names) or set(JOBS) - {ON_REQUEST}
    for family, jobs in JOBS.items():
        yield from ((name, job) for name, job in jobs.items() if names & {family, name})


def main():
    arguments = parse_arguments()
    server = Server()
    report = Report(server, arguments.scale, arguments.turns)
    data = Data(server, arguments.scale)
    bench = Bench(server, data, report, arguments.turns, with_peers=not arguments.no_peers)
    for name, job in chosen_jobs(arguments.names):
        print(f"{name} ...", file=sys.stderr)
        with bench.attempt(name):
            job(bench)
    print(report.markdown())
    return int(report.failed)


sys.exit(main())
