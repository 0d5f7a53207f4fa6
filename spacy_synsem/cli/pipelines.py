"""The options of commands that run a pipeline."""

from argparse import ArgumentParser


def add_pipeline_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--pipeline", "-p", default="zh_synsem", help="an installed pipeline or a folder (zh_synsem)")
    parser.add_argument("--disable", action="append", default=[], metavar="COMPONENT", help="skip this component")
    parser.add_argument("--gpu-id", type=int, default=-1, help="the GPU to use; -1 is the CPU")
