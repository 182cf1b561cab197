"""A molecule has one graph however it is spelt, no two molecules share one, and each comes back out whole."""

import itertools
import json
import random

import psycopg
import pytest
from rdkit import Chem
from rdkit.Chem import AllChem, rdCIPLabeler


def hashes(db, smiles, function="%s"):
    return db.column(f"SELECT graph_hash({function % 's::graph'}) FROM unnest(%s::text[]) AS s", list(smiles))


def respelt(smiles, count=4):
    """With the atoms in other orders, and every mark kept, whatever RDKit thinks of it."""
    molecule, rng = Chem.MolFromSmiles(smiles, sanitize=False), random.Random(1)
    molecule.UpdatePropertyCache(strict=False)
    Chem.FastFindRings(molecule)
    Chem.AssignRadicals(molecule)
    Chem.AssignStereochemistry(molecule, cleanIt=False)
    for _ in range(count):
        other = Chem.RenumberAtoms(molecule, rng.sample(range(molecule.GetNumAtoms()), molecule.GetNumAtoms()))
        other.SetIntProp("_StereochemDone", 1)
        yield Chem.MolToSmiles(other, canonical=False)


def stereoisomers(template):
    for marks in itertools.product(*(["@", "@@"] if part == "@" else "/\\" for part in template if part in "@?")):
        yield template.replace("@", "{}").replace("?", "{}").format(*marks)


def assert_round_trips(db, smiles, molblock=True):
    rows = db.rows(
        """SELECT s, graph_hash(g), graph_hash(graph_to_smiles(g)::graph), graph_hash(graph_to_smiles(with_h)::graph),
                  graph_hash(graph_from_molblock(graph_to_molblock(g)))
           FROM unnest(%s::text[]) AS s, graph_from_smiles(s) AS g, graph_from_smiles(s, true, true) AS with_h""",
        list(smiles),
    )
    assert [row[0] for row in rows if len(set(row[1:] if molblock else row[1:4])) > 1] == []


# Each line is one compound.
COMPOUNDS = r"""
CS(C)=O  C[S+](C)[O-]  CS(C)->O
CS(C)(=O)=O  C[S+2](C)([O-])[O-]  C[S+](C)(=O)[O-]
CS(=O)(=O)[N-]C  CS(=O)([O-])=NC
O=S1C=CC=C1  [O-][s+]1cccc1
C[S@](=O)CC  C[S@+]([O-])CC
C[S@@](=O)CC
CS(=O)CC
CP(C)(C)=O  C[P+](C)(C)[O-]
CP(C)(C)=C  C[P+](C)(C)[CH2-]
COP(=S)([O-])OC  COP(=O)([S-])OC
COP(=O)(O)OCC  CO[P@](=O)(O)OCC
C[P@](CC)c1ccccc1
C[P@@](CC)c1ccccc1
CO[P@](C)(=O)F
CO[P@@](C)(=O)F
CN=[N+]=[N-]  C[N-][N+]#N  CN=N#N
C=[N+]=[N-]  [CH2-][N+]#N  C=N#N
C[N+]#[C-]  CN=[C]
C[N+](=O)[O-]  CN(=O)=O
[O-][n+]1ccccc1  O=n1ccccc1  O=N1=CC=CC=C1
C[N+](C)(C)[O-]  CN(C)(C)=O  CN(C)(C)->O
[O-]Cl(=O)(=O)=O  [O-][Cl+3]([O-])([O-])[O-]
O=I(=O)c1ccccc1  [O-][I+2]([O-])c1ccccc1
[NH3+][BH3-]  N->B
[NH3][Pt]([NH3])(Cl)Cl  N->[Pt](<-N)(Cl)Cl  [NH3+][Pt-2]([NH3+])(Cl)Cl  N->[Pt+2](<-N)(<-[Cl-])<-[Cl-]
Cl[Pd](Cl)n1ccccc1  Cl[Pd](Cl)<-n1ccccc1  Cl[Pd-](Cl)[n+]1ccccc1  Cl[Pd](Cl)N1=CC=CC=C1
Cl[Au]<-P(C)(C)C  Cl[Au]P(C)(C)C  Cl[Au-][P+](C)(C)C
C[Hg]n1cccc1  C[Hg]N1C=CC=C1
CN.Cl  [H+].[Cl-].CN
CN.[Cl-]
[Na+].[H-]
[Na+]
[Na]
[Fe+2]
[Fe+3]
CO  [H]OC
C[O]
C[O-]
[13CH3]O
CO[2H]
[2H]CO
[3H]CO
[2H]C([2H])O  [2H][C@H]([2H])O
C[C@H]([2H])O
C[C@@H]([2H])O
C[CH2]
[CH]
[CH]=O
CC
Cc1c[nH]cn1
Cc1cnc[nH]1
C/C=N/O
C/C=N\O
CC=NO
[H]/N=C(/C)CC
[H]/N=C(\C)CC
CC(N)=N  [H]/N=C(/C)N
C1CCCCC/C=C/CCCC1
C1CCCCC/C=C\CCCC1
C1CCCCCC=CCCCC1
N#C/C(=C/C)c1nc2ccccc2c(=O)[n-]1
C1CCC=CC1  C1CC/C=C\C1
CC(C)O  C[C@H](C)O
CN(CC)CCC  C[N@](CC)CCC
C[NH+](CC)CCC  C[N@H+](CC)CCC
C[N@+](CC)(CCC)CCCC
C[N@@+](CC)(CCC)CCCC
CC1CCC(O)CC1  C[C@H]1CCC(O)CC1
"""


def test_one_graph_for_each_compound(db):
    compounds = [line.split() for line in COMPOUNDS.strip().splitlines()]
    found = [set(hashes(db, [*spellings, *respelt(spellings[0])])) for spellings in compounds]
    assert [spellings for spellings, graphs in zip(compounds, found) if len(graphs) > 1] == []
    assert len(set.union(*found)) == len(compounds)
    assert_round_trips(db, itertools.chain(*compounds))


@pytest.mark.parametrize(
    "template, count",
    [
        ("C[C@H]1CC[C@H](C)CC1", 2),
        ("C1CC[C@H]2CCCC[C@H]2C1", 2),  # decalin
        ("C[C@H]1C[C@H](C)C[C@H](C)C1", 2),
        ("C[C@H]1[C@H](C)[C@H](C)[C@H]1C", 4),
        ("O[C@H]1[C@H](O)[C@H](O)[C@H](O)[C@H](O)[C@H]1O", 9),  # inositol
        ("OC(=O)[C@H]1[C@H](c2ccccc2)[C@H](C(=O)O)[C@H]1c1ccccc1", 5),  # truxillic acid
        ("OC[C@H](O)[C@H](O)[C@H](O)CO", 4),  # the pentitols
        ("OC[C@H](O)[C@H](O)[C@H](O)[C@H](O)CO", 10),  # the hexitols
        ("C[C@H]1C[C@]2(C1)C[C@H](C)C2", 2),  # axial chirality
        ("C[C@H]1CCC(/CC1)=C?C(=O)O", 2),
        ("C/C=C?[C@H](O)/C=C?C", 4),
        ("N[C@H]1CC[C@H](CC1)C[C@H]1CC[C@H](N)CC1", 3),
    ],
)
def test_symmetric_compounds_have_their_known_isomers(db, template, count):
    isomers = list(stereoisomers(template))
    found = hashes(db, isomers)
    assert len(set(found)) == count
    if "?" not in template:
        assert hashes(db, [other for smiles in isomers for other in respelt(smiles, 2)]) == [h for h in found for _ in range(2)]
    assert_round_trips(db, dict(zip(found, isomers)).values())
    assert len(set(db.column("SELECT graph_to_smiles(s::graph) FROM unnest(%s::text[]) AS s", isomers))) == count


def test_stored_signs_keep_their_meaning(db):
    signed, ranked = {"label": "C", "stereo": "+"}, {"label": "C", "stereo_rank": 1}
    bonds = [[0, 1], [1, 2], [2, 3], [2, 10], [3, 4], [4, 5], [5, 6], [5, 9], [6, 8], [9, 10]]
    nodes = ["N", "C", signed, "C", ranked, signed, "C", "O", "O", "C", "C"]
    stored = json.dumps({"nodes": nodes, "edges": [[*ends, "1"] for ends in bonds] + [[6, 7, "2"]]})
    assert Chem.CanonSmiles(db.value("SELECT graph_to_smiles(%s)", stored)) == Chem.CanonSmiles(DRUGS[-1])
    assert db.value("SELECT %s::graph = %s", stored, DRUGS[-1])


def test_double_bonds_beside_ring_closures_are_written_right(db):
    templates = ["C=C1CC/C=C(?C)CC[C@H]2[C@H]1CC2(C)C", "C1(=C?CC/C(C)=C?CC/C(C)=C?CC1)?C", "C1CC/C=C?C=C?CCCCC/C1=N?O"]
    assert_round_trips(db, [smiles for template in templates for smiles in stereoisomers(template)], molblock=False)


def test_ligands_of_a_metal(db):
    isomers = [f"Cl[Pt@SP{n}](Cl)([NH3])[NH3]" for n in (1, 3, 2)] + ["Cl[Pt](Cl)([NH3])[NH3]"]
    cis, also_cis, trans, unknown = hashes(db, isomers)
    assert cis == also_cis and len({cis, trans, unknown}) == 3
    octahedra = [f"Cl[Co@OH{n}](Cl)(Cl)([NH3])([NH3])[NH3]" for n in range(1, 31)]
    assert len(set(hashes(db, octahedra))) == 2  # fac and mer
    assert_round_trips(db, isomers + octahedra, molblock=False)


def test_racemates_and_unknown_enantiomers(db):
    one, mirrored, other = "C[C@H](O)[C@H](N)CC", "C[C@@H](O)[C@@H](N)CC", "C[C@H](O)[C@@H](N)CC"
    suffixes = ["", " |&1:1,3|", " |o1:1,3|", " |&1:1,&2:3|"]
    counts = [len(set(hashes(db, [smiles + suffix for smiles in (one, mirrored, other)]))) for suffix in suffixes]
    assert counts == [3, 2, 2, 1]
    assert len(set(hashes(db, [one + suffix for suffix in [*suffixes, " |a:1,3|"]]))) == 4
    diols = [diol + suffix for diol in ("C[C@H](O)[C@H](O)C", "C[C@H](O)[C@@H](O)C") for suffix in suffixes[:2]]
    assert len(set(hashes(db, diols))) == 3  # the meso diol is its own racemate
    assert_round_trips(db, [one + suffix for suffix in suffixes])


DRUGS = [
    "C[C@@H]1C[C@H]2[C@@H]3CCC4=CC(=O)C=C[C@]4(C)[C@@]3(F)[C@@H](O)C[C@]2(C)[C@@]1(O)C(=O)CO",
    "CN1CC[C@]23c4c5ccc(O)c4O[C@H]2[C@@H](O)C=C[C@H]3[C@H]1C5",
    "COc1ccc2nc([S@@](=O)Cc3ncc(C)c(OC)c3C)[nH]c2c1",
    "CC/C(=C(\\c1ccccc1)c1ccc(OCCN(C)C)cc1)c1ccccc1",
    "NC[C@H]1CC[C@H](C(=O)O)CC1",
]


@pytest.mark.parametrize("smiles", DRUGS)
def test_wedges_and_coordinates_give_the_same_stereo(db, smiles):
    flat, solid = Chem.MolFromSmiles(smiles), Chem.AddHs(Chem.MolFromSmiles(smiles))
    AllChem.EmbedMolecule(solid, randomSeed=1)
    blocks = [Chem.MolToMolBlock(flat), Chem.MolToV3KMolBlock(Chem.AddHs(flat)), Chem.MolToMolBlock(solid)]
    read = db.column("SELECT graph_to_smiles(graph_from_molblock(b)) FROM unnest(%s::text[]) AS b", blocks)
    assert [Chem.CanonSmiles(each) for each in read] == [Chem.CanonSmiles(smiles)] * 3
    assert Chem.MolToSmiles(Chem.MolFromMolBlock(db.value("SELECT graph_to_molblock(%s)", smiles))) == Chem.CanonSmiles(smiles)


def test_a_drawing_can_leave_a_double_bond_open(db):
    block = Chem.MolToMolBlock(Chem.MolFromSmiles("C/C=C/C=C/C"))
    crossed, wavy = block.replace("  2  3  2  0", "  2  3  2  3"), block.replace("  1  2  1  0", "  2  1  1  4")
    read = db.column("SELECT graph_hash(graph_from_molblock(b)) FROM unnest(%s::text[]) AS b", [crossed, wavy])
    assert read == hashes(db, ["CC=C/C=C/C"] * 2)


def test_letters_are_those_of_the_cip_rules(db):
    molecule = Chem.MolFromSmiles(DRUGS[1])
    rdCIPLabeler.AssignCIPLabels(molecule)
    letters = [atom.GetPropsAsDict(True, True).get("_CIPCode") for atom in molecule.GetAtoms()]
    assert db.column("SELECT attributes ->> 'stereo' FROM graph_nodes(%s) ORDER BY node", DRUGS[1]) == letters


@pytest.mark.parametrize(
    "salt, parent",
    [
        ("NC1CC1.OC(=O)C(F)(F)F", "NC1CC1"),
        ("C[C@H]([NH3+])Cc1ccccc1.C[C@H]([NH3+])Cc1ccccc1.[O-]S([O-])(=O)=O.O", "C[C@H](N)Cc1ccccc1"),
        ("CN(C)C(=N)NC(N)=N.[O-]C(=O)[C@H](O)[C@@H](O)C(O)=O", "CN(C)C(=N)NC(N)=N"),
        ("CCCC(CCC)C(=O)O[Ca]OC(=O)C(CCC)CCC", "CCCC(CCC)C(=O)O"),
        ("CC(=O)OCC[N+](C)(C)C.[O-]Cl(=O)(=O)=O", "CC(=O)OCC[N+](C)(C)C"),
        ("C[N+](C)(C)CC(=O)[O-].Cl", "C[N+](C)(C)CC(=O)[O-]"),
        ("C[N+](C)(C)CC(=O)O.[Cl-]", "C[N+](C)(C)CC(=O)[O-]"),
        ("[O-]c1ccccc1[N+](=O)[O-].[K+]", "Oc1ccccc1[N+](=O)[O-]"),
        ("Cc1nnn[n-]1.[Na+]", "Cc1nnn[nH]1"),
        ("Cc1cccc[nH+]1.[Br-]", "Cc1ccccn1"),
        ("[Na+].CC(=O)[O-].O", "CC(=O)O"),
        ("Nc1ccccc1.Oc1ccccc1.Cl", "Nc1ccccc1.Oc1ccccc1"),
        ("[Na+].[BH4-]", "[BH4-]"),
        ("[K+].Cl[Au-]Cl", "Cl[Au-]Cl"),
        ("[K+].[O-][N+](=O)[O-]", "O[N+](=O)[O-]"),
        ("C[NH+]([O-])C.O", "C[NH+]([O-])C"),
        ("[NH3+]CCC([NH3+])C([O-])=O.[Cl-]", "NCCC(N)C(O)=O"),
        ("C[Mg]Br.CCOCC", "C[Mg]Br"),
        ("[NH3][Pt]([NH3])(Cl)Cl", "[NH3][Pt]([NH3])(Cl)Cl"),
    ],
)
def test_parents(db, salt, parent):
    assert set(hashes(db, [salt, parent, *respelt(salt)], "graph_parent(%s)")) == set(hashes(db, [parent]))


def test_tautomers(db):
    families = [
        ["O=c1cccc[nH]1", "Oc1ccccn1"],
        ["Cc1c[nH]cn1", "Cc1cnc[nH]1"],
        ["CC(=O)CC(C)=O", "CC(=O)/C=C(C)\\O"],
        ["Nc1nc2nc[nH]c2c(=O)[nH]1", "Nc1nc(O)c2[nH]cnc2n1", "N=c1[nH]c(=O)c2nc[nH]c2[nH]1"],
        ["CN/C(=N\\C#N)NCC", "C/N=C(/NC#N)NCC"],
        ["N[C@@H](Cc1c[nH]cn1)C(=O)O", "N[C@@H](Cc1cnc[nH]1)C(=O)O"],
        ["N[C@H](Cc1c[nH]cn1)C(=O)O"],
        ["OC(=O)/C=C/C(=O)O"],
        ["OC(=O)/C=C\\C(=O)O"],
        ["[2H]C([2H])([2H])C(C)=O", "[2H]C([2H])([2H])C(O)=C"],
    ]
    found = [set(hashes(db, family, "graph_tautomer(%s)")) for family in families]
    assert [len(graphs) for graphs in found] == [1] * len(families)
    assert len(set.union(*found)) == len(families)


@pytest.mark.parametrize("text, hint", [("[CX4][OX2H]", "SMARTS"), ("[C,N]O", "SMARTS"), ("CCO,ethanol", "CSV")])
def test_other_notations_get_a_hint(db, text, hint):
    with pytest.raises(psycopg.DataError, match=hint):
        db.value("SELECT %s::graph", text)


def test_random_smiles_are_read_or_refused(db):
    rng = random.Random(1)
    atoms = [f"[{element}{rest}]" for element in "C N O S H Pt c n".split() for rest in ("", "H", "+", "-", "@", "@H")]
    pieces = atoms + "C N O P c n * [2H] = # / \\ -> <- ~ . (C) (=O) ([O-]) 1".split() * 3
    texts = ["".join(rng.choices(pieces, k=rng.randint(1, 7))) for _ in range(20000)]
    query = "SELECT count(try_graph(s)), count(try_graph(s, true, false, true, strict => false)) FROM unnest(%s::text[]) AS s"
    strict, lenient = db.rows(query, texts)[0]
    assert 0 < strict < lenient < len(texts)


def test_a_registry_takes_a_peptide(db):
    db.rows("CREATE TABLE registry (g graph); CREATE UNIQUE INDEX ON registry (graph_hash(g))")
    peptides = ["N[C@@H](C)C(=O)" * 200 + f"N[C{mark}H](C)C(=O)O" for mark in ("@", "@@", "@")]
    db.rows("INSERT INTO registry SELECT s::graph FROM unnest(%s::text[]) AS s ON CONFLICT DO NOTHING", peptides)
    assert db.value("SELECT count(*) FROM registry") == 2
