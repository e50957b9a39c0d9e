"""The project format: each script takes a database from one version to the next.

A column that joins an undoable table (`tables.COLUMNS`) goes last and has a default, which is what
the older steps of history then hold for it.
"""

_FORMAT_1 = """
CREATE TABLE pictures (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    path TEXT NOT NULL UNIQUE,
    status TEXT NOT NULL,
    size INTEGER NOT NULL,
    modified INTEGER NOT NULL,
    content TEXT NOT NULL,
    width INTEGER NOT NULL,
    height INTEGER NOT NULL,
    taken TEXT NOT NULL,
    problem TEXT NOT NULL
);
CREATE TABLE keywords (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    parent INTEGER,
    description TEXT NOT NULL,
    hotkey TEXT NOT NULL,
    suggestible INTEGER NOT NULL
);
CREATE TABLE aliases (alias TEXT PRIMARY KEY, keyword INTEGER NOT NULL) WITHOUT ROWID;
CREATE TABLE decisions (
    picture INTEGER, keyword INTEGER, state INTEGER NOT NULL, source TEXT NOT NULL,
    PRIMARY KEY (picture, keyword)
) WITHOUT ROWID;
-- A done mark covers the keywords of its scope, a JSON array of ids. Scopes never change.
CREATE TABLE scopes (id INTEGER PRIMARY KEY AUTOINCREMENT, keywords TEXT NOT NULL);
CREATE TABLE done (picture INTEGER PRIMARY KEY, scope INTEGER NOT NULL);
CREATE TABLE held_out (picture INTEGER PRIMARY KEY);
CREATE TABLE checked (
    picture INTEGER, keyword INTEGER, PRIMARY KEY (picture, keyword)
) WITHOUT ROWID;
CREATE TABLE rules (
    kind TEXT, keyword INTEGER, other INTEGER, PRIMARY KEY (kind, keyword, other)
) WITHOUT ROWID;
CREATE TABLE searches (name TEXT PRIMARY KEY, query TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
-- The keywords that exports added to a sidecar or a picture, as a JSON array of paths.
CREATE TABLE exported (file TEXT PRIMARY KEY, keywords TEXT NOT NULL) WITHOUT ROWID;
-- `changes` is a JSON array of [table, key, old values or null, new values or null].
CREATE TABLE steps (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    label TEXT NOT NULL,
    time REAL NOT NULL,
    undone INTEGER NOT NULL DEFAULT 0,
    changes TEXT NOT NULL
);
"""

_FORMAT_2 = """
ALTER TABLE steps ADD COLUMN kind TEXT NOT NULL DEFAULT 'edit';
ALTER TABLE steps ADD COLUMN subject TEXT NOT NULL DEFAULT '';
UPDATE steps SET kind = 'import', subject = substr(label, 8) WHERE label GLOB 'Import *';
UPDATE steps SET kind = 'restore' WHERE label GLOB 'Restore the backup of *';
-- Keywords that a person has said are no synonyms, the lesser id first.
CREATE TABLE distinct_pairs (
    keyword INTEGER, other INTEGER, PRIMARY KEY (keyword, other)
) WITHOUT ROWID;
ALTER TABLE pictures ADD COLUMN latitude REAL;
ALTER TABLE pictures ADD COLUMN longitude REAL;
ALTER TABLE pictures ADD COLUMN camera TEXT NOT NULL DEFAULT '';
ALTER TABLE pictures ADD COLUMN lens TEXT NOT NULL DEFAULT '';
ALTER TABLE pictures ADD COLUMN rating INTEGER NOT NULL DEFAULT 0;
ALTER TABLE pictures ADD COLUMN title TEXT NOT NULL DEFAULT '';
ALTER TABLE pictures ADD COLUMN caption TEXT NOT NULL DEFAULT '';
ALTER TABLE pictures ADD COLUMN touched INTEGER NOT NULL DEFAULT 0;
ALTER TABLE pictures ADD COLUMN node INTEGER NOT NULL DEFAULT 0;
ALTER TABLE pictures ADD COLUMN sidecar INTEGER NOT NULL DEFAULT 0;
ALTER TABLE pictures ADD COLUMN noted INTEGER NOT NULL DEFAULT 0;
ALTER TABLE pictures ADD COLUMN replaces INTEGER NOT NULL DEFAULT 0;
-- The dates that a person has set, in ISO 8601.
CREATE TABLE dates (picture INTEGER PRIMARY KEY, taken TEXT NOT NULL);
-- A person has said whether `picture` is the one whose name it took.
CREATE TABLE settled (picture INTEGER, former INTEGER, PRIMARY KEY (picture, former)) WITHOUT ROWID;
-- Where a person pointed at a confirmed keyword, in fractions of the upright picture.
CREATE TABLE spots (
    picture INTEGER, keyword INTEGER,
    x0 REAL NOT NULL, y0 REAL NOT NULL, x1 REAL NOT NULL, y1 REAL NOT NULL,
    PRIMARY KEY (picture, keyword)
) WITHOUT ROWID;
ALTER TABLE keywords ADD COLUMN uri TEXT NOT NULL DEFAULT '';
ALTER TABLE keywords ADD COLUMN category INTEGER NOT NULL DEFAULT 0;
ALTER TABLE keywords ADD COLUMN private INTEGER NOT NULL DEFAULT 0;
ALTER TABLE keywords ADD COLUMN one_of INTEGER NOT NULL DEFAULT 0;
ALTER TABLE keywords ADD COLUMN suggestible_below INTEGER NOT NULL DEFAULT 1;
-- Of the vocabulary as a whole: `locked`, and as JSON the `statements` of imported SKOS files and
-- the `inherited` model files.
CREATE TABLE vocabulary (name TEXT PRIMARY KEY, value TEXT NOT NULL);
-- Who decided, and when in seconds since 1970. What is from before has '' and 0.
ALTER TABLE decisions ADD COLUMN author TEXT NOT NULL DEFAULT '';
ALTER TABLE decisions ADD COLUMN time INTEGER NOT NULL DEFAULT 0;
ALTER TABLE done ADD COLUMN author TEXT NOT NULL DEFAULT '';
ALTER TABLE done ADD COLUMN time INTEGER NOT NULL DEFAULT 0;
ALTER TABLE steps ADD COLUMN author TEXT NOT NULL DEFAULT '';
-- Answers that were taken back or turned down. Keyword 0 stands for the picture's done mark.
CREATE TABLE withdrawn (
    picture INTEGER, keyword INTEGER, state INTEGER, author TEXT, time INTEGER,
    PRIMARY KEY (picture, keyword, state, author, time)
) WITHOUT ROWID;
-- Other answers that wait for a person. `keyword` is an id, or the path of one yet to be made.
CREATE TABLE disagreements (
    picture INTEGER, keyword, kind TEXT NOT NULL, origin TEXT NOT NULL, against TEXT NOT NULL,
    state INTEGER NOT NULL, source TEXT NOT NULL, author TEXT NOT NULL, time INTEGER NOT NULL,
    PRIMARY KEY (picture, keyword)
) WITHOUT ROWID;
-- The keywords in a picture's file and sidecars when they were last read or written, as JSON.
CREATE TABLE last_read (picture INTEGER PRIMARY KEY, stamp INTEGER NOT NULL, files TEXT NOT NULL);
-- The further folders. The pictures of one that was removed keep their rows, for an undo.
CREATE TABLE folders (name TEXT PRIMARY KEY, place TEXT NOT NULL) WITHOUT ROWID;
ALTER TABLE pictures ADD COLUMN root TEXT NOT NULL DEFAULT '';
-- 'train', 'validation' or 'test'.
CREATE TABLE splits (picture INTEGER PRIMARY KEY, split TEXT NOT NULL);
"""

_FORMAT_3 = """
-- The latest saves to `pictures`: a random number, and the ids as a JSON array. Never empty.
CREATE TABLE saves (
    id INTEGER PRIMARY KEY AUTOINCREMENT, token INTEGER NOT NULL, pictures TEXT NOT NULL
);
INSERT INTO saves VALUES (NULL, random(), '[]');
"""

MIGRATIONS = (_FORMAT_1, _FORMAT_2, _FORMAT_3)
FORMAT_VERSION = len(MIGRATIONS)
