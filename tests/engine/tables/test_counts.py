"""Grouped tables are read as the observations that they count, or the user is asked."""

from dataclasses import replace

import numpy as np
import pytest
import statsmodels.api as sm
from sklearn.linear_model import LogisticRegression

from logitscope.engine.analysis.inference import infer
from logitscope.engine.base.messages import InputError
from logitscope.engine.dataset.spec import Source
from logitscope.engine.documents.scene import Scene
from logitscope.engine.documents.scene_file import open_scene, save_scene
from logitscope.engine.export.python_script import python_script
from logitscope.engine.runs.run import completed_run
from logitscope.engine.tables.layout import Pasted
from logitscope.engine.tables.reading import open_table_file, read_table
from tests.engine.making import ending, noisy, spec_for, table_of, trained, typed

DOSE = np.array([1.69, 1.72, 1.76, 1.78, 1.81, 1.84, 1.86, 1.88])
N = np.array([50, 61, 62, 57, 64, 59, 63, 60])
YES = np.array([5, 14, 19, 27, 50, 52, 60, 60])
GLM = sm.GLM(np.column_stack([YES, N - YES]), sm.add_constant(DOSE), sm.families.Binomial()).fit(
    tol=1e-12
)


def text(header, *columns):
    return "\n".join([header, *(",".join(map(str, row)) for row in zip(*columns, strict=True))])


def read(written, **chosen):
    source = Pasted(written)
    return read_table(source, replace(open_table_file(source).guess(), **chosen))


LONG = np.tile(DOSE, 2), ["yes"] * 8 + ["no"] * 8, [*YES, *(N - YES)]
NAMED = [
    text("dose,n,killed", DOSE, N, YES),
    text("Age,Total,Menarche", DOSE, N, YES),
    text("dose,dead,number exposed", DOSE, YES, N),
    text("dose,n,prop", DOSE, N, (YES / N).round(3)),
    text("dose,total,killed,alive,percent", DOSE, N, YES, N - YES, (100 * YES / N).round(1)),
    text("dose,yes,no", DOSE, YES, N - YES),
    text("dose,No,Yes,Total", DOSE, N - YES, YES, N),
    text("dose,notUsing,using", DOSE, N - YES, YES),
    text("dose,ncases,ncontrols", DOSE, YES, N - YES),
    text("dose,numdead,numalive", DOSE, YES, N - YES),
    text("dose,Admitted,Rejected", DOSE, YES, N - YES),
    text("dose,n,percent dead", DOSE, N, (100 * YES / N).round(1)),
    text("dose,bought,patients", *LONG),
    text("dose,bought,Freq", *LONG),
    text("count,dose,bought", LONG[2], *LONG[:2]),
]


def assert_as_glm(table):
    end = ending(trained(table, optimizer="newton"))
    assert end.own_theta == pytest.approx(GLM.params)
    assert infer(end.problem).standard_errors == pytest.approx(GLM.bse)
    assert end.problem.objective.observations == N.sum()


@pytest.mark.parametrize("written", NAMED, ids=lambda written: written.split()[0])
def test_names_that_say_what_is_counted_are_believed(written):
    assert_as_glm(table := typed(written))
    assert "looks grouped" in str(table.notes[0])


@pytest.mark.parametrize(
    ("written", "chosen"),
    [
        (text("dose,a,b", DOSE, N, YES), {"roles": {"a": "trials"}}),
        (text("", DOSE, YES, N), {"roles": {"3": "trials"}, "target": "2"}),
        (text("dose,left,stayed", DOSE, YES, N - YES), {"roles": {"stayed": "failures"}}),
        (text("dose,bought,shoppers", *LONG), {"roles": {"Shoppers": "weight"}}),
    ],
)
def test_otherwise_the_user_is_asked(written, chosen):
    with pytest.raises(InputError, match=r"looks grouped.*--weight.*--trials.*--failures"):
        typed(written)
    assert_as_glm(read(written, **chosen))
    assert read(written, counts=False).weights is None


def test_a_count_of_events_beside_a_total_that_is_not_named_as_one_is_asked_about():
    with pytest.raises(InputError, match="looks grouped"):
        typed(text("temp,failures,rings", range(53, 80, 3), [2, 1, 1, 0, 1, 0, 0, 2, 0], [6] * 9))


def test_the_outcome_of_a_frequency_table_is_its_yes_or_no():
    table = typed("group,MI,count\nplacebo,yes,189\nplacebo,no,10845\npill,yes,104\npill,no,10933")
    assert table.target == "MI"


def test_a_margin_named_all_is_no_group():
    rows = text("dose,yes,no", DOSE, YES, N - YES)
    assert_as_glm(typed(f"{rows}\nAll,{YES.sum()},{(N - YES).sum()}"))
    assert len(typed("snore,yes,no\nnever,24,135\nsome,35,60\noften,21,19\nAll,80,214")) == 6


def test_a_factor_of_the_design_is_not_taken_for_the_classes():
    table = typed(text("dose,sex,dead,n", [1, 2, 4, 8] * 2, "MMMMFFFF", YES // 3, [20] * 8))
    assert (table.target, table.weights.sum()) == ("dead", 160)


@pytest.mark.parametrize("seed", range(30))
def test_single_observations_are_never_taken_for_groups(seed):
    random = np.random.default_rng(seed)
    rows = int(random.choice([8, 14, 40, 300]))
    header = str(random.choice(["age,n,children,y", "x,total,count,bought", "a,size,number,kind"]))
    x, n = random.normal(size=rows).round(2), random.integers(5, 60, rows)
    labels = np.arange(rows) % random.choice([2, 2, 3])
    labels = np.array(["u", "v", "w"])[labels] if labels.max() > 1 else labels
    assert typed(text(header, x, n, random.integers(0, 5, rows), labels)).weights is None


@pytest.mark.parametrize(
    ("written", "cause"),
    [(text("x,n,k", DOSE, YES, N), "only 5 trials"), (text("x,n,k", DOSE, -N, YES), "from 0 up")],
)
def test_impossible_counts_are_refused(written, cause):
    with pytest.raises(InputError, match=cause):
        read(written, roles={"n": "trials"}, target="k")


def test_a_scene_keeps_the_counts(tmp_path):
    table = typed(NAMED[0])
    save_scene(tmp_path / "s", Scene(Source(table), spec_for(table, optimizer="newton")))
    scene = open_scene(tmp_path / "s")
    assert ending(completed_run(scene.source, scene.spec)).own_theta == pytest.approx(GLM.params)


@pytest.mark.parametrize("classes", [2, 3])
def test_balanced_classes_are_scikit_learn_s(classes):
    x, y = noisy(90, 2, classes)
    run = trained(table_of(x, y), balance=True, optimizer="newton", penalty="l2", scale="none")
    theirs = LogisticRegression(
        class_weight="balanced", C=1 / 0.9, tol=1e-12, solver="newton-cg"
    ).fit(x, y)
    assert np.atleast_2d(ending(run).theta)[:, 1:] == pytest.approx(theirs.coef_, abs=1e-6)


@pytest.mark.parametrize("counted", [False, True])
@pytest.mark.parametrize(
    "settings",
    [
        {"optimizer": "newton", "balance": True},
        {"optimizer": "minibatch", "gradient": "sum", "penalty": "l2", "batch_size": 3},
        {"optimizer": "stochastic", "balance": True, "intercept": False},
        {"gradient": "sum", "penalty": "l1", "loss": "hinge"},
    ],
)
def test_the_script_has_the_weights(counted, settings, capsys):
    table = typed(NAMED[0]) if counted else table_of(*noisy(classes=3))
    run = trained(table, stop="steps", limit=6, **settings)
    exec(python_script(run), script := {})
    assert script["theta"] == pytest.approx(ending(run).own_theta, abs=1e-8)
    assert abs(float(capsys.readouterr().out.split()[2])) == pytest.approx(-ending(run).fit)
