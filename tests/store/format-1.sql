-- A project as format 1 stored it, made by `populate` in tests/folders.py. It must never change.
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE aliases (alias TEXT PRIMARY KEY, keyword INTEGER NOT NULL) WITHOUT ROWID;
INSERT INTO "aliases" VALUES('heavens',5);
CREATE TABLE checked (
        picture INTEGER, keyword INTEGER, PRIMARY KEY (picture, keyword)
    ) WITHOUT ROWID;
INSERT INTO "checked" VALUES(3,5);
CREATE TABLE decisions (
        picture INTEGER, keyword INTEGER, state INTEGER NOT NULL, source TEXT NOT NULL,
        PRIMARY KEY (picture, keyword)
    ) WITHOUT ROWID;
INSERT INTO "decisions" VALUES(1,5,1,'bulk');
INSERT INTO "decisions" VALUES(1,8,1,'hand');
INSERT INTO "decisions" VALUES(2,1,1,'imported');
INSERT INTO "decisions" VALUES(2,4,1,'imported');
INSERT INTO "decisions" VALUES(3,5,1,'hand');
INSERT INTO "decisions" VALUES(3,6,1,'hand');
INSERT INTO "decisions" VALUES(3,7,-1,'hand');
CREATE TABLE done (picture INTEGER PRIMARY KEY, scope INTEGER NOT NULL);
INSERT INTO "done" VALUES(2,1);
INSERT INTO "done" VALUES(3,2);
CREATE TABLE exported (file TEXT PRIMARY KEY, keywords TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE held_out (picture INTEGER PRIMARY KEY);
INSERT INTO "held_out" VALUES(1);
CREATE TABLE keywords (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        name TEXT NOT NULL,
        parent INTEGER,
        description TEXT NOT NULL,
        hotkey TEXT NOT NULL,
        suggestible INTEGER NOT NULL
    );
INSERT INTO "keywords" VALUES(1,'sea',NULL,'','',1);
INSERT INTO "keywords" VALUES(2,'Animals',NULL,'','',1);
INSERT INTO "keywords" VALUES(3,'Birds',2,'','',1);
INSERT INTO "keywords" VALUES(4,'heron',3,'','',1);
INSERT INTO "keywords" VALUES(5,'sky',NULL,'up','S',1);
INSERT INTO "keywords" VALUES(6,'Paris, Texas',NULL,'','',0);
INSERT INTO "keywords" VALUES(7,'cat',NULL,'','',1);
INSERT INTO "keywords" VALUES(8,'heron',NULL,'','',1);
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
INSERT INTO "pictures" VALUES(1,'IMG_0003.JPG','present',873,1798204259603722761,'',0,0,'','');
INSERT INTO "pictures" VALUES(2,'beach.jpg','present',872,1798204259589878456,'',0,0,'','');
INSERT INTO "pictures" VALUES(3,'trips/café 01.jpg','present',872,1798204259599558722,'',0,0,'','');
CREATE TABLE rules (
        kind TEXT, keyword INTEGER, other INTEGER, PRIMARY KEY (kind, keyword, other)
    ) WITHOUT ROWID;
INSERT INTO "rules" VALUES('excludes',5,7);
CREATE TABLE scopes (id INTEGER PRIMARY KEY AUTOINCREMENT, keywords TEXT NOT NULL);
INSERT INTO "scopes" VALUES(1,'[1, 2, 3, 4]');
INSERT INTO "scopes" VALUES(2,'[1, 2, 3, 4, 5, 6, 7]');
CREATE TABLE searches (name TEXT PRIMARY KEY, query TEXT NOT NULL) WITHOUT ROWID;
INSERT INTO "searches" VALUES('Skies','sky -cat');
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
INSERT INTO "settings" VALUES('eagerness','0.25');
INSERT INTO "settings" VALUES('features','""');
INSERT INTO "settings" VALUES('model','"mmcrf"');
INSERT INTO "settings" VALUES('parameters','{}');
INSERT INTO "settings" VALUES('stack','false');
INSERT INTO "settings" VALUES('weights','""');
CREATE TABLE steps (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        label TEXT NOT NULL,
        time REAL NOT NULL,
        undone INTEGER NOT NULL DEFAULT 0,
        changes TEXT NOT NULL
    );
INSERT INTO "steps" VALUES(1,'Import labels.csv',1.79820425968821763994e+09,0,'[["keywords",[1],null,["sea",null,"","",true]],["keywords",[2],null,["Animals",null,"","",true]],["keywords",[3],null,["Birds",2,"","",true]],["keywords",[4],null,["heron",3,"","",true]],["decisions",[2,1],null,[1,"imported"]],["decisions",[2,4],null,[1,"imported"]],["done",[2],null,[1]]]');
INSERT INTO "steps" VALUES(2,'Mark done: café 01.jpg',1.79820425969952201838e+09,0,'[["keywords",[5],null,["sky",null,"","",true]],["keywords",[6],null,["Paris, Texas",null,"","",true]],["keywords",[7],null,["cat",null,"","",true]],["decisions",[3,7],null,[-1,"hand"]],["decisions",[3,6],null,[1,"hand"]],["decisions",[3,5],null,[1,"hand"]],["done",[3],null,[2]]]');
INSERT INTO "steps" VALUES(3,'Edit “sky”',1.79820425970720076556e+09,0,'[["keywords",[5],["sky",null,"","",true],["sky",null,"up","S",true]],["aliases",["heavens"],null,[5]]]');
INSERT INTO "steps" VALUES(4,'Edit “Paris, Texas”',1.79820425970940136906e+09,0,'[["keywords",[6],["Paris, Texas",null,"","",true],["Paris, Texas",null,"","",false]]]');
INSERT INTO "steps" VALUES(5,'Rule: “sky” excludes “cat”',1.7982042597153456211e+09,0,'[["rules",["excludes",5,7],null,[]]]');
INSERT INTO "steps" VALUES(6,'Keep out of training: IMG_0003.JPG',1.79820425972304606438e+09,0,'[["held_out",[1],null,[]]]');
INSERT INTO "steps" VALUES(7,'Accept, check and save a search',1.79820425973117065422e+09,0,'[["decisions",[1,5],null,[1,"bulk"]],["keywords",[8],null,["heron",null,"","",true]],["decisions",[1,8],null,[1,"hand"]],["checked",[3,5],null,[]],["searches",["Skies"],null,["sky -cat"]]]');
INSERT INTO "steps" VALUES(8,'Confirm “undone” on beach.jpg',1.79820425973671913152e+09,1,'[["keywords",[9],null,["undone",null,"","",true]],["decisions",[2,9],null,[1,"hand"]]]');
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('pictures',3);
INSERT INTO "sqlite_sequence" VALUES('keywords',9);
INSERT INTO "sqlite_sequence" VALUES('scopes',2);
INSERT INTO "sqlite_sequence" VALUES('steps',8);
COMMIT;
