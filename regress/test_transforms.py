"""ged_transform names a change as a chemist would, and RDKit can apply what it says."""

import itertools

import psycopg
import pytest
from rdkit import Chem


@pytest.mark.parametrize(
    "text, pairs",
    [
        ("Cl[*:1]>>Br[*:1]", "Clc1ccccc1>Brc1ccccc1 CCCCl>BrCCC Cl[C@H](C)CF>Br[C@H](C)CF"),
        ("Cl[*:1]>>FC(F)(F)[*:1]", "Clc1ccccc1>FC(F)(F)c1ccccc1"),
        ("[H][*:1]>>C[*:1]", "c1ccccc1>Cc1ccccc1 Oc1ccncc1>Oc1cc(C)ncc1 CCO>CCCO"),
        ("O[*:1]>>CO[*:1]", "Oc1ccccc1>COc1ccccc1 OCCN>COCCN"),
        ("O=C(O)[*:1]>>COC(=O)[*:1]", "OC(=O)c1ccccc1>COC(=O)c1ccccc1 NCC(=O)O>NCC(=O)OC"),
        ("c1ccc([*:1])cc1>>c1cc([*:1])ccn1", "CCc1ccccc1>CCc1ccncc1 NC(=O)c1ccccc1>NC(=O)c1ccncc1"),
        ("C1CCC([*:1])C1>>C1CCC([*:1])CC1", "NC1CCCC1>NC1CCCCC1"),
        ("[*:1][*:2]>>O([*:1])[*:2]", "c1ccccc1-c1ccncc1>c1ccccc1Oc1ccncc1"),
        ("C(=C/[*:2])\\[*:1]>>C(=C\\[*:2])\\[*:1]", "F/C=C/CO>F/C=C\\CO"),
        (">>Cl", "CN>CN.Cl"),
        (">>", "N[C@@H](C)C(=O)O>C[C@H](N)C(=O)O C[C@H](O)[C@H](O)C>C[C@@H](O)[C@@H](O)C"),
    ],
)
def test_equal_changes_have_one_text(db, text, pairs):
    assert {db.value("SELECT ged_transform(%s, %s)", *pair.split(">")) for pair in pairs.split()} == {text}


def test_context_tells_surroundings_apart(db):
    def texts(context):
        rests = ["CCC", "c1ccccc1", "c1ccc(C)cc1", "c1ccccn1"]
        return {db.value("SELECT ged_transform(%s, %s, %s)", "Cl" + rest, "Br" + rest, context) for rest in rests}

    assert [len(texts(context)) for context in (0, 1, 2, 1000)] == [1, 2, 3, 4]


def joined(*parts):
    molecule = Chem.molzip(Chem.MolFromSmiles(".".join(parts), sanitize=False))
    return Chem.CanonSmiles(Chem.MolToSmiles(molecule))


@pytest.mark.parametrize(
    "a, b, core",
    [
        ("Cc1ccccc1NC(C)=O", "Cc1ccccc1NS(C)(=O)=O", ["Cc1ccccc1N[*:{0}]", "C[*:{1}]"]),
        ("N[C@@H](C)C(=O)O", "N[C@H](C)C(=O)O", ["N[*:{0}]", "C[*:{1}]", "OC(=O)[*:{2}]"]),
        ("Clc1ccc(N)cc1", "Clc1ccc(N)nc1", ["Cl[*:{0}]", "N[*:{1}]"]),
    ],
)
def test_both_sides_fit_one_core(db, a, b, core):
    sides = db.value("SELECT ged_transform(%s, %s)", a, b).split(">>")
    cores = [".".join(core).format(*numbers) for numbers in itertools.permutations(range(1, len(core) + 1))]
    assert [Chem.CanonSmiles(a), Chem.CanonSmiles(b)] in [[joined(side, each) for side in sides] for each in cores]


def test_bad_arguments(db):
    for call in ("ged_transform('C', 'N', -1)", """ged_transform('C', '{"nodes": ["if"]}')"""):
        with pytest.raises(psycopg.errors.InvalidParameterValue):
            db.value("SELECT " + call)
