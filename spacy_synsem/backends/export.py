"""Exporting a network's methods as ONNX graphs without their weights."""

import copy
import logging
import warnings
from typing import Any

import onnx
import torch
from torch import Tensor, nn

from ..nn.layers import BothWays, Projection
from ..nn.tables import NgramTable
from .onnx_layers import IntegerBothWays, IntegerProjection

_OPSET = 20
_STAND_INS = {BothWays: IntegerBothWays, Projection: IntegerProjection}


class _Method(nn.Module):
    """A method as a function of its arguments and of the weights, which the exporter thus cannot fold away."""

    def __init__(self, network: nn.Module, method: str, names: list[str]) -> None:
        super().__init__()
        network = copy.copy(network)
        network.forward = getattr(network, method)
        self.held, self.names = [network], names  # in a list, so that its weights are not this module's

    def forward(self, *arrays: Tensor) -> Any:
        weights, arguments = arrays[: len(self.names)], arrays[len(self.names) :]
        return torch.func.functional_call(self.held[0], dict(zip(self.names, weights, strict=True)), arguments)


def export(network: Any) -> dict[str, tuple[bytes, list[str]]]:
    """For each method, its graph and the weights to fill in. The network is used up."""
    network = network.cpu().eval()
    for module in list(network.modules()):
        for name, child in module.named_children():
            if type(child) in _STAND_INS:
                setattr(module, name, _STAND_INS[type(child)]())
    weights = {name: weight.detach() for name, weight in network.named_parameters()}
    tables = {f"{name}.weight" for name, module in network.named_modules() if isinstance(module, NgramTable)}
    weights |= {name: torch.zeros(7, weights[name].shape[1], dtype=torch.half) for name in tables}
    graphs = {}
    for method, examples in network.examples().items():
        arrays = [*((weight, int(name in tables)) for name, weight in weights.items()), *examples]
        names = [*weights, *(f"input{number}" for number in range(len(examples)))]
        model = _trace(_Method(network, method, list(weights)), arrays, names)
        graphs[method] = _detach_weights(model, {name: own for name, own in weights.items() if name not in tables})
    return graphs


def _trace(method: _Method, arrays: list[tuple[Tensor, int]], names: list[str]) -> onnx.ModelProto:
    shapes = tuple(dict.fromkeys(range(varying), torch.export.Dim.AUTO) for _, varying in arrays)
    logger = logging.getLogger("torch.onnx")
    level = logger.level
    logger.setLevel(logging.ERROR)  # it lists the operators of every package that is not installed
    try:
        with warnings.catch_warnings(), torch.no_grad():
            warnings.simplefilter("ignore")
            program = torch.onnx.export(
                method.eval(),
                tuple(array for array, _ in arrays),
                dynamic_shapes=(shapes,),
                input_names=names,
                output_names=["output"],
                opset_version=_OPSET,
                verbose=False,
            )
    finally:
        logger.setLevel(level)
    assert program
    return program.model_proto


def _detach_weights(model: onnx.ModelProto, weights: dict[str, Tensor]) -> tuple[bytes, list[str]]:
    graph = model.graph
    used = {name for node in graph.node for name in node.input}
    names = [name for name in weights if name in used]
    for name in names:
        tensor = graph.initializer.add(name=name, data_type=onnx.TensorProto.FLOAT, dims=weights[name].shape)
        tensor.data_location = onnx.TensorProto.EXTERNAL
        tensor.external_data.add(key="location", value="weights")
    kept = [copy.deepcopy(own) for own in graph.input if own.name in used and own.name not in weights]
    del graph.input[:]
    graph.input.extend(kept)
    # These hold stack traces, with the paths of the machine that exported.
    parts: list[Any] = [model, graph, *graph.node, *graph.input, *graph.output, *graph.value_info, *graph.initializer]
    for part in parts:
        del part.metadata_props[:]
    return model.SerializeToString(), names
