import pytest

import regsel_teach as rt


@pytest.mark.parametrize("name", rt.CRITERIA)
def test_a_criterion_shows_its_formula_and_not_its_derivation(name):
    shown = rt.source(name)
    assert shown == rt.source(rt.CRITERIA[name])
    assert shown.file == "regsel_teach/scores/criteria.py"
    assert shown.code.startswith(f"def {name}(fit: Fit")


def test_a_function_or_method_is_shown_without_its_docstring():
    assert rt.source(rt.fpe_alpha(3)) == rt.source(rt.fpe_alpha)
    code = rt.source(rt.Subsets.best).code
    assert code.startswith("def best(")
    assert '"""' not in code


@pytest.mark.parametrize("thing", ["aicx", 3, print, pytest.approx])
def test_anything_else_is_refused(thing):
    with pytest.raises(rt.RegselError):
        rt.source(thing)


def test_a_method_is_told_from_another_class_s_method_of_the_same_name():
    assert "betaln" in rt.source(rt.priors.beta().log_weight).code
    assert "self.a" in rt.source(rt.priors.hyper_g().log_density).code
