"""Python loops to machine code, by Numba. It is imported only when a loop is not yet kept."""

import operator
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import numba
from llvmlite import binding, ir
from numba import extending, types
from numba.core import cgutils
from numba.core.typeconv import Conversion

from monitor.engine.cpu import lanes
from monitor.engine.cpu.machine_code import ENTRY, Compiled, target_machine

# Without its runtime or wrappers, Numba's code allocates nothing and calls neither Numba nor Python.
_OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
_FLOATS, _INTEGERS = (ir.VectorType(kind, lanes.LANES) for kind in (ir.FloatType(), ir.IntType(32)))


def compile_loop(
    loop: Callable[..., None], parts: list[Callable[..., Any]], arguments: tuple[Any, ...], any_order: bool
) -> Compiled:
    """Its entry takes the address of arguments like these, then the two numbers of a share."""
    for function in parts:
        _register(function, False)
    _register(loop, any_order)
    signature = (types.CPointer(numba.typeof(arguments)), types.int64, types.int64)
    with _jit_enabled():
        entry = numba.njit(signature, **_OPTIONS)(lambda given, number, count: loop((number, count), *given[0]))
    module = binding.parse_assembly(entry.inspect_llvm(signature))
    module.get_function(entry.overloads[signature].fndesc.mangled_name).name = ENTRY
    outside = [its.name for its in (*module.functions, *module.global_variables) if its.is_declaration]
    stands_alone = all(name.startswith(("llvm.", "sqrt")) for name in outside)
    return Compiled(target_machine().emit_object(module), stands_alone)


@contextmanager
def _jit_enabled() -> Iterator[None]:
    """People set `NUMBA_DISABLE_JIT` to debug or cover their own code. Ours would take hours as Python."""
    usual, numba.config.DISABLE_JIT = numba.config.DISABLE_JIT, False
    try:
        yield
    finally:
        numba.config.DISABLE_JIT = usual


@cache
def _register(function: Callable[..., Any], any_order: bool) -> None:
    liberties = {"contract", "reassoc"} if any_order else {"contract"}
    extending.register_jitable(fastmath=liberties, forceinline=True, **_OPTIONS)(function)


class _Vector(types.Type):
    def can_convert_from(self, context: Any, other: Any) -> Any:
        return Conversion.safe if isinstance(other, types.Number) else None


_vector = _Vector(f"float32x{lanes.LANES}")


@extending.register_model(_Vector)
class _VectorModel(extending.models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _Vector) -> None:
        super().__init__(manager, kind, _FLOATS)


@extending.lower_cast(types.Number, _Vector)
def _spread(context: Any, builder: Any, kind: Any, _: Any, number: Any) -> Any:
    number = context.cast(builder, number, kind, types.float32)
    first = builder.insert_element(_FLOATS(None), number, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, _INTEGERS(None))


def _define_operator(operation: Callable[..., Any], instruction: str) -> None:
    def typed(a: Any, b: Any) -> Any:
        return _vector(_vector, _vector) if _vector in (a, b) else None

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return getattr(builder, instruction)(*values, flags=["contract"])

    extending.type_callable(operation)(lambda _: typed)
    extending.lower_builtin(operation, _Vector, _Vector)(emit)


for _name, _instruction in {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}.items():
    _define_operator(getattr(operator, _name), _instruction)
    _define_operator(getattr(operator, f"i{_name}"), _instruction)


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    assert (signature.args[0].dtype, signature.args[0].layout) == (types.float32, "C")
    start = context.make_array(signature.args[0])(context, builder, values[0]).data
    return builder.gep(builder.bitcast(start, _FLOATS.as_pointer()), [values[1]])


@extending.lower_builtin(lanes.load, types.Array, types.intp)
def _load(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.load(_address(context, builder, signature, values), align=4)


@extending.lower_builtin(lanes.store, types.Array, types.intp, _Vector)
def _store(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    builder.store(values[2], _address(context, builder, signature, values), align=4)
    return context.get_dummy_value()


@extending.lower_builtin(lanes.if_less, *[_Vector] * 4)
def _if_less(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", *values[:2]), *values[2:])


@extending.lower_builtin(lanes.as_exponent, _Vector)
def _as_exponent(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.bitcast(builder.shl(builder.bitcast(values[0], _INTEGERS), _INTEGERS(23)), _FLOATS)


@extending.lower_builtin(lanes.prefetch, types.Array, types.intp)
def _prefetch(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    start = context.make_array(signature.args[0])(context, builder, values[0]).data
    for_reading, second_level, of_data = map(ir.IntType(32), (0, 2, 1))
    place = builder.gep(start, [values[1]])
    _call(builder, "llvm.prefetch.p0", ir.VoidType(), [place, for_reading, second_level, of_data])
    return context.get_dummy_value()


@extending.lower_builtin(lanes.add_byte_products, *[_Vector] * 3)
def _add_byte_products(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    def pick(first: Any, second: Any, start: int, count: int) -> Any:
        places = ir.VectorType(ir.IntType(32), count)(list(range(start, start + count)))
        return builder.shuffle_vector(first, second, places)

    integers, sums = [builder.bitcast(value, _INTEGERS) for value in values], []
    for start in range(0, lanes.LANES, 16):  # the instruction takes one register of each
        registers = [pick(its, its, start, 16) for its in integers]
        sums.append(_call(builder, "llvm.x86.avx512.vpdpbusd.512", registers[0].type, registers))
    return builder.bitcast(pick(pick(sums[0], sums[1], 0, 32), pick(sums[2], sums[3], 0, 32), 0, 64), _FLOATS)


@extending.lower_builtin(lanes.from_integers, _Vector)
def _from_integers(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.sitofp(builder.bitcast(values[0], _INTEGERS), _FLOATS)


def _call(builder: Any, intrinsic: str, result: Any, values: list[Any]) -> Any:
    kind = ir.FunctionType(result, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, intrinsic), values)


extending.type_callable(lanes.load)(lambda _: lambda array, number: _vector(array, types.intp))
extending.type_callable(lanes.store)(lambda _: lambda array, number, vector: types.void(array, types.intp, _vector))
extending.type_callable(lanes.if_less)(lambda _: lambda a, b, then, otherwise: _vector(*[_vector] * 4))
extending.type_callable(lanes.as_exponent)(lambda _: lambda vector: _vector(_vector))
extending.type_callable(lanes.prefetch)(lambda _: lambda array, number: types.void(array, types.intp))
extending.type_callable(lanes.add_byte_products)(lambda _: lambda sums, unsigned, signed: _vector(*[_vector] * 3))
extending.type_callable(lanes.from_integers)(lambda _: lambda vector: _vector(_vector))
