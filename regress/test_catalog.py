"""A database that was updated from an earlier release has the catalog of a new one."""

import pytest

from scripts.session import Session

RELEASES = ["0.1.0", "0.2.0", "0.3.0"]
MEMBERS = """WITH member AS (
    SELECT classid, objid FROM pg_depend
    WHERE deptype = 'e' AND refobjid = (SELECT oid FROM pg_extension WHERE extname = 'pg_ged'))"""

DESCRIPTIONS = {
    "objects": """SELECT pg_describe_object(classid, objid, 0), description
        FROM member LEFT JOIN pg_description ON (classoid, objoid) = (classid, objid)""",
    "functions": "SELECT pg_get_functiondef(oid), proacl::text FROM pg_proc JOIN member ON oid = objid WHERE prokind <> 'a'",
    "aggregates": "SELECT aggfnoid, aggtransfn, aggfinalfn FROM pg_aggregate JOIN member ON aggfnoid = objid",
    "types": """SELECT typname, typinput::text, typoutput::text, typreceive::text, typsend::text, typstorage, typcategory,
        typispreferred, typalign FROM pg_type JOIN member ON oid = objid""",
    "casts": """SELECT castsource::regtype, casttarget::regtype, castfunc::regproc, castcontext
        FROM pg_cast JOIN member ON oid = objid""",
    "operators": """SELECT oid::regoperator, oprcode, oprcom::regoperator, oprnegate::regoperator, oprrest, oprjoin, oprcanhash,
        oprcanmerge FROM pg_operator JOIN member ON oid = objid""",
    "family operators": """SELECT pg_describe_object('pg_amop'::regclass, oid, 0), amoppurpose
        FROM pg_amop JOIN member ON amopfamily = objid""",
    "family functions": """SELECT pg_describe_object('pg_amproc'::regclass, oid, 0)
        FROM pg_amproc JOIN member ON amprocfamily = objid""",
    "relations": """SELECT relname, relkind, relpersistence, relacl::text, reloptions, relrowsecurity, relreplident,
        pg_get_viewdef(oid)
        FROM pg_class JOIN member ON oid = objid""",
    "columns": """SELECT attrelid::regclass, rank() OVER (PARTITION BY attrelid ORDER BY attnum), attname, atttypid::regtype,
        attnotnull,
        attstorage, attidentity, attacl::text, pg_get_expr(adbin, adrelid)
        FROM pg_attribute JOIN pg_class c ON c.oid = attrelid JOIN member ON objid = c.reltype
        LEFT JOIN pg_attrdef ON (adrelid, adnum) = (attrelid, attnum) WHERE attnum > 0 AND NOT attisdropped""",
    "constraints": "SELECT conname, pg_get_constraintdef(oid) FROM pg_constraint JOIN member ON conrelid = objid",
    "indexes": "SELECT pg_get_indexdef(indexrelid) FROM pg_index JOIN member ON indrelid = objid",
    "triggers": "SELECT pg_get_triggerdef(oid), tgenabled FROM pg_trigger JOIN member ON tgrelid = objid",
    "dumped tables": "SELECT unnest(extconfig)::regclass, unnest(extcondition) FROM pg_extension WHERE extname = 'pg_ged'",
    "shipped models": "SELECT name, kind, checksum, shipped FROM ged_models",
}


def catalog(db):
    return {what: sorted(map(repr, db.rows(f"{MEMBERS} {query}"))) for what, query in DESCRIPTIONS.items()}


@pytest.mark.parametrize("release", RELEASES)
def test_an_updated_catalog_equals_a_new_one(cluster, db, release):
    db.rows(f'CREATE DATABASE "{release}"')
    old = Session(cluster, release)
    old.rows(f"CREATE EXTENSION pg_ged VERSION '{release}'")
    old.rows("ALTER EXTENSION pg_ged UPDATE")
    updated, new = catalog(old), catalog(db)
    assert len(new["functions"]) > 50
    for what in DESCRIPTIONS:
        assert updated[what] == new[what], what


@pytest.mark.parametrize("release", [*RELEASES, None])
def test_a_users_functions_of_the_same_names_are_left_alone(cluster, db, release):
    """An uncast literal would choose the second of each pair."""
    db.rows(f'CREATE DATABASE "overloaded {release}"')
    crowded = Session(cluster, f"overloaded {release}")
    for name in db.column(f"{MEMBERS} SELECT DISTINCT proname FROM pg_proc JOIN member ON oid = objid"):
        for arguments in "date", "text, text":
            crowded.rows(f"CREATE FUNCTION {name}({arguments}) RETURNS int LANGUAGE plpgsql AS 'BEGIN RAISE ''called''; END'")
    users = "SELECT proname, proacl, obj_description(oid) FROM pg_proc WHERE prosrc LIKE '%called%' ORDER BY oid"
    before = crowded.rows(users)
    crowded.rows("CREATE EXTENSION pg_ged" + (f" VERSION '{release}'; ALTER EXTENSION pg_ged UPDATE" if release else ""))
    assert crowded.rows(users) == before and len(before) > 200
    assert catalog(crowded)["functions"] == catalog(db)["functions"]


def test_views_and_grants_outlive_functions_that_gain_arguments(cluster, db):
    db.rows("CREATE DATABASE viewed")
    old = Session(cluster, "viewed")
    old.rows("""CREATE EXTENSION pg_ged VERSION '0.2.0'; CREATE TABLE staging AS VALUES ('CO');
                CREATE VIEW atoms AS SELECT n.* FROM staging, graph_nodes(try_graph(column1)) AS n;
                REVOKE EXECUTE ON FUNCTION graph_from_molblock FROM PUBLIC""")
    old.rows("ALTER EXTENSION pg_ged UPDATE")
    assert old.rows("TABLE atoms") == [(0, "C"), (1, "O")]
    assert not old.value("SELECT has_function_privilege('public', 'graph_from_molblock'::regproc, 'EXECUTE')")
    kept = old.column("SELECT proname FROM pg_proc WHERE proname LIKE '%_replaced' ORDER BY 1")
    assert kept == ["graph_nodes_replaced", "try_graph_replaced"]
