from logitscope.engine.base.typesetting import typeset


def test_a_formula_takes_the_colour_asked_for_each_time():
    dark, light = (typeset([r"\frac{1}{m} x"], ink)[0].svg for ink in ("#111111", "#eeeeee"))
    assert b"#111111" in dark and dark.replace(b"#111111", b"#eeeeee") == light
