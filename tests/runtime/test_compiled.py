import numpy as np

from tagfield.runtime.compiled import compiled


@compiled(cache=False)
def square(x):
    return x * x


@compiled(cache=False, inline="always")
def double(x):
    return 2 * x


@compiled(cache=False)
def total(values):
    result = 0.0
    for value in values:
        result += double(square(value))
    return result


def test_a_loop_is_compiled_at_its_first_call_with_those_that_it_calls():
    assert "_dispatcher" not in vars(total)
    assert total(np.arange(4.0)) == 28
    assert total._dispatcher.nopython_signatures
