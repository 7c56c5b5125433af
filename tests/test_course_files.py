"""Tables as courses have them, through the command line: each is read rightly, or says why not."""

import csv
import gzip
import json
import pickle
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest
import statsmodels.api as sm
from scipy.io import savemat
from sklearn.datasets import dump_svmlight_file, load_digits

from logitscope.cli import main
from logitscope.engine.tables import layout

RANDOM = np.random.default_rng(5)
X = np.column_stack([RANDOM.integers(20, 70, 80), RANDOM.normal(26, 3, 80).round(1)])
Y = (RANDOM.random(80) < 1 / (1 + np.exp(4 - 0.09 * X[:, 0]))).astype(int)
FRAME = pd.DataFrame({"age": X[:, 0], "bmi": X[:, 1], "y": Y})


def fit(x=X, y=Y):
    return pytest.approx(sm.Logit(y, sm.add_constant(x)).fit(disp=0).params, abs=1e-6)


@pytest.fixture
def train(tmp_path, monkeypatch, capsys):
    """The JSON object, with what was said on standard error; only that, after a refusal."""
    monkeypatch.chdir(tmp_path)

    def run(source, *options):
        if isinstance(source, pd.DataFrame):
            source.to_csv("t.csv", index=False)
            source = "t.csv"
        status = main(["train", str(source), *map(str, options), "--optimizer", "newton", "--json"])
        out, err = capsys.readouterr()
        assert status == (0 if out else 2)
        return json.loads(out or "{}") | {"said": err}

    return run


def zipped(path):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("data/test.csv", FRAME[:9].to_csv(index=False) * 20)
        archive.writestr("data/train.csv", FRAME.to_csv(index=False))
        archive.writestr("__MACOSX/._train.csv", "\0")


WRITERS = {
    "gz": lambda path: FRAME.to_csv(path, index=False, compression="gzip"),
    "xz": lambda path: FRAME.to_csv(path, index=False, compression="xz"),
    "zip": zipped,
    "dta": lambda path: FRAME.to_stata(
        path, write_index=False, value_labels={"y": {0: "no", 1: "yes"}}
    ),
    "v118.dta": lambda path: FRAME.to_stata(path, write_index=False, version=118),
    "sav": lambda path: pyreadstat.write_sav(
        FRAME, path, variable_value_labels={"y": {0: "No", 1: "Yes"}}
    ),
    "mat": lambda path: savemat(
        path, {"X": X, "y": Y[:, None], "Xval": X[:9], "yval": Y[:9], "m": 80}
    ),
    "rows.mat": lambda path: savemat(path, {"X": X.T, "Y": Y[None]}, do_compression=True),
    "npy": lambda path: np.save(path, FRAME.to_numpy()),
    "npz": lambda path: np.savez_compressed(path, age=X[:, 0], bmi=X[:, 1], y=Y == 1),
    "svm": lambda path: dump_svmlight_file(X, 2 * Y - 1, path, zero_based=False, comment="made up"),
}


@pytest.mark.parametrize("kind", WRITERS)
def test_formats(train, kind):
    WRITERS[kind](f"t.{kind}")
    assert train(f"t.{kind}")["theta"] == fit()


def test_the_limit_is_on_the_unpacked_size(train, tmp_path, monkeypatch):
    monkeypatch.setattr(layout, "MAX_BYTES", 1_000_000)
    (tmp_path / "t.gz").write_bytes(gzip.compress(b"1,0\n" * 300_000))
    np.savez_compressed("t.npz", X=np.zeros((200_000, 2)))
    assert all("the limit" in train(name)["said"] for name in ("t.gz", "t.npz"))


def test_nothing_is_unpickled(train, tmp_path):
    class Trap:
        def __reduce__(self):
            return open, (str(tmp_path / "sprung"), "w")

    np.save("t.npy", np.array([Trap(), Trap()]))
    (tmp_path / "t.pkl").write_bytes(pickle.dumps(Trap()))
    assert all("can run code" in train(name)["said"] for name in ("t.npy", "t.pkl"))
    assert not (tmp_path / "sprung").exists()


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (b"PAR1\x15\0", "read_parquet"),
        (b"<table><tr>", "HTML"),
        (gzip.compress(b"RDX3\nX\n"), "write.csv"),
    ],
    ids=["parquet", "html", "R"],
)
def test_other_formats_are_named(train, tmp_path, content, name):
    (tmp_path / "t.xls").write_bytes(content)
    assert name in train("t.xls")["said"]


@pytest.mark.parametrize(
    ("no", "yes"),
    [
        ("Not Churned", "Churned"),
        ("-", "+"),
        ("unhappy", "happy"),
        ("未购买", "购买"),
        ("control", "case"),
        ("didn't pay", "Paid"),
    ],
)
def test_a_label_that_negates_the_other_is_y_0_and_the_choice_is_said(train, no, yes):
    result = train(FRAME.assign(y=np.where(Y, yes, no)))
    assert result["theta"] == fit() and f"“{yes}” is taken as y = 1" in result["said"]
    assert "taken as y = 1" not in train("t.csv", f"--positive={no}")["said"]


def test_spellings_of_yes_and_no_are_two_classes_but_genotypes_stay_three(train):
    spelt = np.where(
        Y, RANDOM.choice(["Yes", "Y", "TRUE", "1"], 80), RANDOM.choice(["No", "N", "0"], 80)
    )
    assert train(FRAME.assign(y=spelt))["theta"] == fit()
    assert train(FRAME.assign(g=np.resize(["AA", "Aa", "aa"], 80)))["terms"][-2:] == [
        "g = Aa",
        "g = aa",
    ]


def test_the_last_column_beats_a_target_like_word_and_the_runner_up_is_named(train):
    result = train(FRAME.rename(columns={"y": "heart_disease"}).assign(stroke=np.arange(80) % 2))
    assert result["target"] == "stroke" and "--target heart_disease" in result["said"]


@pytest.mark.parametrize("rows", [60, 600])
def test_a_pixel_is_never_the_target(train, rows):
    digits = load_digits()
    images = np.pad(digits.images[:rows] * 15, ((0, 0), (0, 2), (0, 0))).reshape(rows, -1)
    images[3, -5] = 200
    np.savetxt("t.csv", np.column_stack([digits.target[:rows], images]), fmt="%d", delimiter=",")
    assert train("t.csv", "--l2", 1, "--steps", 0)["target"] == "Column 1"


def test_a_survey_s_bookkeeping_comments_and_units(train):
    frame = pd.DataFrame(
        {"所用时间": [f"{40 + n}秒" for n in range(80)], "来源": ["微信", "链接"] * 40}
    )
    frame = frame.assign(age=[f"{age:.0f} years" for age in X[:, 0]], bmi=X[:, 1], buy=Y)
    result = train(frame.assign(comments=["ok", "nice", *[""] * 8] * 8))
    assert result["theta"] == fit() and "80% of it is empty" in result["said"]


def test_codes_for_a_gap(train):
    coded = FRAME.assign(age=np.where(np.arange(80) < 4, 999, X[:, 0]))
    assert "--missing-code age=999" in train(coded)["said"]
    result = train(coded, "--missing-code", "age=999")
    assert result["theta"] == fit(X[4:], Y[4:]) and "“age” 4" in result["said"]
    for code in ("-99", "#NULL!"):
        result = train(FRAME.assign(y=[code] * 4 + [*Y[4:]]))
        assert result["theta"] == fit(X[4:], Y[4:]) and code in result["said"]


def test_na_and_blanks_can_be_labels(train):
    regions = FRAME.assign(region=np.resize(["NA", "EU", "APAC"], 80))
    assert "--not-missing NA" in train(regions)["said"]
    assert train(regions, "--not-missing", "NA")["rows"] == 80
    assert "--blank-class" in train(FRAME.assign(y=np.where(Y, "x", "")))["said"]
    assert train("t.csv", "--blank-class")["theta"] == fit()


def test_one_class_against_the_rest(train):
    assert train(FRAME.assign(y=Y * RANDOM.integers(1, 4, 80)), "--negative", 0)["theta"] == fit()


def test_a_repeated_term_is_left_out_unless_it_was_chosen(train):
    frame = FRAME.assign(months=12 * X[:, 0] + 6, old=np.where(X[:, 0] > 50, "yes", "no"))
    frame = frame.assign(band=np.select([X[:, 0] > 50, X[:, 0] > 30], ["c", "b"], "a"))
    result = train(frame)
    assert result["terms"] == ["intercept", "age", "bmi", "old = yes", "band = b"]
    assert "“months”, “band = c”" in result["said"]
    chosen = train(frame, "--features", "age,months")
    assert len(chosen["terms"]) == 3 and "“months”" in chosen["said"]
    assert "months" in train(frame, "--no-intercept")["terms"]


def test_a_column_that_separates_by_itself_is_named(train):
    (finding, *_) = train(FRAME.assign(refund=Y * X[:, 1]))["findings"]
    assert finding["code"] == "separable" and finding["text"].endswith("itself: “refund”.")


def test_a_test_file_with_no_labels_is_predicted_whole(train, tmp_path):
    test = FRAME[["age", "bmi"]][:10].assign(PassengerId=range(892, 902))
    test.loc[3, "age"] = np.nan
    test.to_csv("test.csv", index=False)
    result = train(FRAME, "--test", "test.csv", "--predictions", "p.csv")
    rows = list(csv.DictReader((tmp_path / "p.csv").read_text("utf-8-sig").splitlines()))
    x = test[["age", "bmi"]].fillna(X[:, 0].mean()).to_numpy()
    assert [float(row["z"]) for row in rows] == pytest.approx(sm.add_constant(x) @ result["theta"])
    assert (rows[3]["PassengerId"], rows[3]["filled in"], result["test_accuracy"]) == (
        "895",
        "age",
        None,
    )
    assert (
        "never written" in train("t.csv", "--test", "test.csv", "--predictions", "test.csv")["said"]
    )


def test_test_labels_that_do_not_match_give_no_accuracy_until_they_are_matched(train):
    FRAME.assign(y=Y + 1).to_csv("test.csv", index=False)
    result = train(FRAME, "--test", "test.csv")
    assert result["test_accuracy"] is None and "--test-class 1=0 --test-class 2=1" in result["said"]
    result = train(FRAME, "--test", "test.csv", "--test-class", "1=0", "--test-class", "2=1")
    assert result["test_accuracy"] == result["accuracy"]


@pytest.mark.parametrize("kind", ["bare", "words", "by id"])
def test_labels_from_a_file_of_their_own(train, kind):
    frame = FRAME.assign(id=range(1, 81), y=np.where(Y, "yes", "no") if kind == "words" else Y)
    labels = frame[["id", "y"]][::-1] if kind == "by id" else frame[["y"]]
    labels.to_csv("y.txt", index=False, header=kind != "bare")
    options = "--labels", "y.txt", "--test", "t.csv", "--test-labels", "y.txt"
    result = train(frame.drop(columns="y"), *options)
    assert result["theta"] == fit() and result["test_accuracy"] == result["accuracy"]
    assert kind == "by id" or "has 70 rows" in train(
        frame.drop(columns="y")[:70], "--labels", "y.txt"
    )["said"].replace("table has", "has")


def test_a_guessed_encoding_is_named_and_any_can_be_chosen(train):
    FRAME.rename(columns={"age": "возраст", "bmi": "вес"}).to_csv(
        "t.csv", index=False, encoding="koi8_r"
    )
    assert "--encoding" in train("t.csv")["said"]
    assert train("t.csv", "--encoding", "koi8-r")["terms"][1] == "возраст"
    assert "not a known" in train("t.csv", "--encoding", "zlib")["said"]
    assert not train(FRAME)["said"]


def test_every_choice_of_the_preview_has_an_option(train, tmp_path):
    rows = "".join(
        f"r{at}/{a:.0f}/{b * 1000:,.0f}/{at % 7}/{y}\n".replace(",", ".")
        for at, (a, b, y) in enumerate(FRAME.to_numpy())
    )
    (tmp_path / "t.csv").write_text("junk/1/2/3/4\n" + rows)
    options = (
        "--separator",
        "/",
        "--decimal",
        ",",
        "--skip",
        1,
        "--no-header",
        "--row-names",
        "--ignore",
        3,
    )
    (tmp_path / "t.csv").write_text((tmp_path / "t.csv").read_text().replace(".0\n", "\n"))
    assert train("t.csv", *options)["theta"] == fit(X * (1, 1000))


def test_whole_rows_in_quotes(train, tmp_path):
    (tmp_path / "q.csv").write_text(
        "".join(f'"{row}"\n' for row in FRAME.to_csv(index=False).split())
    )
    assert train("q.csv")["theta"] == fit()


def test_arff_has_weights_case_and_one_mark_for_a_gap(train, tmp_path):
    rows = "".join(
        f"{a},{['NA', 'na'][at % 2]},{y}{', {3}' * (at < 5)}\n"
        for at, (a, y) in enumerate(zip(X[:, 0], Y, strict=True))
    )
    head = "@relation r\n@attribute a real\n@attribute r {NA,na}\n@attribute c {0,1}\n@data\n"
    (tmp_path / "t.arff").write_text(head + rows)
    times = 1 + 2 * (np.arange(80) < 5)
    x = np.column_stack([X[:, 0], np.arange(80) % 2]).repeat(times, axis=0)
    assert train("t.arff")["theta"] == fit(x, Y.repeat(times))


def test_merged_cells_fill_their_rows_and_unsaved_formulas_are_named(train):
    book = openpyxl.Workbook()
    for row in [["ward", "age", "y"], *(["AB"[at // 40], X[at, 0], Y[at]] for at in range(80))]:
        book.active.append(row)
    for cells in ("A2:A41", "A42:A81"):
        book.active.merge_cells(cells)
    book.save("t.xlsx")
    assert train("t.xlsx")["theta"] == fit(np.column_stack([np.arange(80) // 40, X[:, 0]]))
    for row in range(2, 82):
        book.active.cell(row, 3, f"=B{row}>40")
    book.save("t.xlsx")
    assert "formulas whose values were never saved" in train("t.xlsx")["said"]


def test_new_names_reach_the_result_and_a_scene(train):
    train(FRAME, "--rename", "1=Age, years", "--rename-class", "1=ill", "--save", "s")
    result = train("s.logitscope")
    assert (result["terms"][1], result["classes"]) == ("Age, years", ["0", "ill"])
    assert "is taken" in train(FRAME, "--rename", "age=bmi")["said"]


REMEDIES = {
    "code_999.csv": ["--missing-code", "999"],
    "region_NA.csv": ["--not-missing", "NA"],
    "blank_means_no.csv": ["--blank-class"],
    "zero_vs_rest.csv": ["--negative", "0"],
    "dot_thousands.csv": ["--decimal", ","],
}


def test_the_shared_cases(train, cases):
    for name, right in json.loads((cases / "tables" / "right.json").read_text()).items():
        result = train(cases / "tables" / name, *REMEDIES.get(name, []))
        if name in ("f.parquet", "html.xls"):
            assert "format is" in result["said"]
        else:
            assert sorted(result["theta"]) == pytest.approx(sorted(right["theta"]), abs=1e-6), name
            assert result["log_likelihood"] == pytest.approx(right["log_likelihood"]), name
