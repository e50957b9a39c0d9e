-- A project that began in format 1, as format 2 stored it. It must never change.
PRAGMA user_version = 2;
BEGIN TRANSACTION;
CREATE TABLE aliases (alias TEXT PRIMARY KEY, keyword INTEGER NOT NULL) WITHOUT ROWID;
INSERT INTO "aliases" VALUES('egret',4);
INSERT INTO "aliases" VALUES('fowl',16);
INSERT INTO "aliases" VALUES('heavens',5);
INSERT INTO "aliases" VALUES('hern',4);
CREATE TABLE checked (
        picture INTEGER, keyword INTEGER, PRIMARY KEY (picture, keyword)
    ) WITHOUT ROWID;
INSERT INTO "checked" VALUES(3,5);
CREATE TABLE dates (picture INTEGER PRIMARY KEY, taken TEXT NOT NULL);
INSERT INTO "dates" VALUES(9,'1962-07');
CREATE TABLE decisions (
        picture INTEGER, keyword INTEGER, state INTEGER NOT NULL, source TEXT NOT NULL, author TEXT NOT NULL DEFAULT '', time INTEGER NOT NULL DEFAULT 0,
        PRIMARY KEY (picture, keyword)
    ) WITHOUT ROWID;
INSERT INTO "decisions" VALUES(1,5,1,'bulk','',0);
INSERT INTO "decisions" VALUES(1,8,1,'hand','',0);
INSERT INTO "decisions" VALUES(2,1,1,'imported','',0);
INSERT INTO "decisions" VALUES(2,4,1,'imported','',0);
INSERT INTO "decisions" VALUES(2,5,-1,'hand','second',1798287860);
INSERT INTO "decisions" VALUES(3,5,1,'hand','',0);
INSERT INTO "decisions" VALUES(3,6,1,'hand','',0);
INSERT INTO "decisions" VALUES(3,7,-1,'hand','',0);
INSERT INTO "decisions" VALUES(5,4,1,'hand','first',1798287860);
INSERT INTO "decisions" VALUES(5,5,1,'hand','first',1798287860);
INSERT INTO "decisions" VALUES(6,1,1,'hand','first',1798287860);
INSERT INTO "decisions" VALUES(7,1,1,'hand','first',1798287860);
INSERT INTO "decisions" VALUES(9,5,1,'hand','first',1798287860);
INSERT INTO "decisions" VALUES(9,7,-1,'hand','first',1798287860);
INSERT INTO "decisions" VALUES(9,11,1,'hand','first',1798287860);
CREATE TABLE disagreements (
    picture INTEGER, keyword, kind TEXT NOT NULL, origin TEXT NOT NULL, against TEXT NOT NULL,
    state INTEGER NOT NULL, source TEXT NOT NULL, author TEXT NOT NULL, time INTEGER NOT NULL,
    PRIMARY KEY (picture, keyword)
) WITHOUT ROWID;
INSERT INTO "disagreements" VALUES(3,7,'opposite','back.json','',1,'hand','second',1798287860);
INSERT INTO "disagreements" VALUES(5,5,'outside','dawn.jpg.xmp','',0,'imported','',1798287860);
INSERT INTO "disagreements" VALUES(5,'mist','outside','dawn.jpg.xmp','',1,'imported','',1798287860);
CREATE TABLE distinct_pairs (
    keyword INTEGER, other INTEGER, PRIMARY KEY (keyword, other)
) WITHOUT ROWID;
INSERT INTO "distinct_pairs" VALUES(1,5);
CREATE TABLE done (picture INTEGER PRIMARY KEY, scope INTEGER NOT NULL, author TEXT NOT NULL DEFAULT '', time INTEGER NOT NULL DEFAULT 0);
INSERT INTO "done" VALUES(2,1,'',0);
INSERT INTO "done" VALUES(3,2,'',0);
INSERT INTO "done" VALUES(9,3,'first',1798287860);
CREATE TABLE exported (file TEXT PRIMARY KEY, keywords TEXT NOT NULL) WITHOUT ROWID;
INSERT INTO "exported" VALUES('beach.jpg.xmp','["sea"]');
CREATE TABLE folders (name TEXT PRIMARY KEY, place TEXT NOT NULL) WITHOUT ROWID;
INSERT INTO "folders" VALUES('Drive','/media/drive');
CREATE TABLE held_out (picture INTEGER PRIMARY KEY);
INSERT INTO "held_out" VALUES(1);
CREATE TABLE keywords (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        name TEXT NOT NULL,
        parent INTEGER,
        description TEXT NOT NULL,
        hotkey TEXT NOT NULL,
        suggestible INTEGER NOT NULL
    , uri TEXT NOT NULL DEFAULT '', category INTEGER NOT NULL DEFAULT 0, private INTEGER NOT NULL DEFAULT 0, one_of INTEGER NOT NULL DEFAULT 0, suggestible_below INTEGER NOT NULL DEFAULT 1);
INSERT INTO "keywords" VALUES(1,'sea',NULL,'','',1,'',0,0,0,1);
INSERT INTO "keywords" VALUES(2,'Animals',NULL,'','',1,'http://example.org/t/animals',0,0,0,1);
INSERT INTO "keywords" VALUES(3,'Birds',2,'','',1,'http://example.org/t/birds',0,0,0,1);
INSERT INTO "keywords" VALUES(4,'heron',3,'Wading, with a "folded" neck','',1,'http://example.org/t/heron',0,0,0,1);
INSERT INTO "keywords" VALUES(5,'sky',NULL,'up','S',1,'',0,0,0,1);
INSERT INTO "keywords" VALUES(6,'Paris, Texas',NULL,'','',0,'',0,1,0,1);
INSERT INTO "keywords" VALUES(7,'cat',NULL,'','',1,'',0,0,0,1);
INSERT INTO "keywords" VALUES(8,'heron',NULL,'','',1,'',0,0,0,1);
INSERT INTO "keywords" VALUES(10,'Weather',NULL,'','',1,'',1,0,1,0);
INSERT INTO "keywords" VALUES(11,'rain',10,'','',1,'',0,0,0,1);
INSERT INTO "keywords" VALUES(12,'Fishers',NULL,'They catch fish','',1,'http://example.org/t/fishers',0,0,0,1);
INSERT INTO "keywords" VALUES(13,'Machines',NULL,'','',1,'http://example.org/t/machines',0,0,0,1);
INSERT INTO "keywords" VALUES(14,'crane',13,'','',1,'http://example.org/t/hoist',0,0,0,1);
INSERT INTO "keywords" VALUES(15,'crane',3,'','',1,'http://example.org/t/crane',0,0,0,1);
INSERT INTO "keywords" VALUES(16,'Birds',NULL,'','',1,'',0,0,0,1);
INSERT INTO "keywords" VALUES(17,'heron',16,'','',1,'',0,0,0,1);
INSERT INTO "keywords" VALUES(18,'marsh',NULL,'','',1,'',0,0,0,1);
INSERT INTO "keywords" VALUES(19,'gull',16,'','',1,'',0,0,0,1);
INSERT INTO "keywords" VALUES(20,'People',NULL,'','',1,'',0,0,0,1);
INSERT INTO "keywords" VALUES(21,'Zebedee',20,'','',1,'',0,0,0,1);
INSERT INTO "keywords" VALUES(22,'boat',NULL,'','',1,'',0,0,0,1);
CREATE TABLE last_read (picture INTEGER PRIMARY KEY, stamp INTEGER NOT NULL, files TEXT NOT NULL);
INSERT INTO "last_read" VALUES(1,2152149560,'{"inside": {}}');
INSERT INTO "last_read" VALUES(2,3828561180,'{"inside": {}}');
INSERT INTO "last_read" VALUES(3,2088329483,'{"inside": {}}');
INSERT INTO "last_read" VALUES(5,3357148907,'{"inside": {}, "name": {"mist": 1}}');
INSERT INTO "last_read" VALUES(6,1595812206,'{"inside": {}}');
INSERT INTO "last_read" VALUES(7,394518603,'{"inside": {}}');
INSERT INTO "last_read" VALUES(8,4058220635,'{"inside": {}}');
INSERT INTO "last_read" VALUES(9,1930563940,'{"inside": {}}');
INSERT INTO "last_read" VALUES(10,1130314199,'{"inside": {}}');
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
    , latitude REAL, longitude REAL, camera TEXT NOT NULL DEFAULT '', lens TEXT NOT NULL DEFAULT '', rating INTEGER NOT NULL DEFAULT 0, title TEXT NOT NULL DEFAULT '', caption TEXT NOT NULL DEFAULT '', touched INTEGER NOT NULL DEFAULT 0, node INTEGER NOT NULL DEFAULT 0, sidecar INTEGER NOT NULL DEFAULT 0, noted INTEGER NOT NULL DEFAULT 0, replaces INTEGER NOT NULL DEFAULT 0, root TEXT NOT NULL DEFAULT '');
INSERT INTO "pictures" VALUES(1,'IMG_0003.JPG','present',873,1798287856250648000,'c8a64874ecb8189bcfebc565a47ab4d7',24,16,'','',NULL,NULL,'','',0,'','',1798287901677421332,1595832408385073418,0,2306665516,0,'');
INSERT INTO "pictures" VALUES(2,'beach.jpg','present',872,1798287856249415108,'37de5c590a903f7ce150a03f5b199b57',24,16,'','',NULL,NULL,'','',0,'','',1798287901676164683,2633787995418182153,0,3454662785,0,'');
INSERT INTO "pictures" VALUES(3,'trips/café 01.jpg','present',872,1798287856250190382,'4bf75aecdbc709b4c4bc6ef33420ab0d',24,16,'','',NULL,NULL,'','',0,'','',1798287901676955795,999648365969599281,0,158099128,0,'');
INSERT INTO "pictures" VALUES(4,'broken.jpg','unreadable',10,1798287856258901717,'',0,0,'','not an image in a supported format',NULL,NULL,'','',0,'','',1798287901685714644,677114421622068355,0,653950323,0,'');
INSERT INTO "pictures" VALUES(5,'dawn.jpg','present',921,1798287856260360523,'eb7bf79b03c5cc7e6e3753defef5de69',24,16,'2024-05-03T06:10:00','',52.5,13.25,'Maker Model 1','50 mm',4,'Dawn','A heron at dawn',1798287901687181369,1931834018608546064,3596575721499382807,1274186250,0,'');
INSERT INTO "pictures" VALUES(6,'gone.png','missing',1236,1798287856258781722,'66a08d931fc19c89f9ee1fd8a15e0d1f',24,16,'','',NULL,NULL,'','',0,'','',1798287901685586730,2258905335260475896,0,2638609811,0,'');
INSERT INTO "pictures" VALUES(7,'replaced.png (replaced 1)','missing',1236,1798287856258227533,'01e25a65e9bb9b88ba68e0583fc2324a',24,16,'','',NULL,NULL,'','',0,'','',1798287901685024622,3488711453153883332,0,1234067188,0,'');
INSERT INTO "pictures" VALUES(8,'Card:one.png','present',1236,1798287856288877004,'9f18fe6c663e4cbf310d3af479852d11',24,16,'','',NULL,NULL,'','',0,'','',1798287901715792878,3079492114277402324,0,3960998787,0,'Card');
INSERT INTO "pictures" VALUES(9,'Drive:scans/1962.tif','present',1292,1798287856285825462,'1e6e0c0d8ca462c6778044ee0ac076db',24,16,'','',NULL,NULL,'','',0,'','',1798287901712725498,418111567689559896,0,3076931792,0,'Drive');
INSERT INTO "pictures" VALUES(10,'replaced.png','present',1236,1798287860749437255,'f8b18daf7bf3d6f632f259c737cf587a',24,16,'','',NULL,NULL,'','',0,'','',1798287906176242263,3257703926795362355,0,1642992568,7,'');
CREATE TABLE rules (
        kind TEXT, keyword INTEGER, other INTEGER, PRIMARY KEY (kind, keyword, other)
    ) WITHOUT ROWID;
INSERT INTO "rules" VALUES('excludes',5,7);
CREATE TABLE scopes (id INTEGER PRIMARY KEY AUTOINCREMENT, keywords TEXT NOT NULL);
INSERT INTO "scopes" VALUES(1,'[1, 2, 3, 4]');
INSERT INTO "scopes" VALUES(2,'[1, 2, 3, 4, 5, 6, 7]');
INSERT INTO "scopes" VALUES(3,'[1, 2, 3, 4, 5, 6, 7, 8, 10, 11]');
CREATE TABLE searches (name TEXT PRIMARY KEY, query TEXT NOT NULL) WITHOUT ROWID;
INSERT INTO "searches" VALUES('Skies','sky -cat');
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
INSERT INTO "settings" VALUES('context','false');
INSERT INTO "settings" VALUES('eagerness','0.25');
INSERT INTO "settings" VALUES('features','"classic"');
INSERT INTO "settings" VALUES('model','"mmcrf"');
INSERT INTO "settings" VALUES('parameters','{}');
INSERT INTO "settings" VALUES('pictures_stamp','158498798856622289');
INSERT INTO "settings" VALUES('stack','true');
INSERT INTO "settings" VALUES('weights','""');
CREATE TABLE settled (picture INTEGER, former INTEGER, PRIMARY KEY (picture, former)) WITHOUT ROWID;
INSERT INTO "settled" VALUES(10,7);
CREATE TABLE splits (picture INTEGER PRIMARY KEY, split TEXT NOT NULL);
INSERT INTO "splits" VALUES(5,'test');
CREATE TABLE spots (
    picture INTEGER, keyword INTEGER,
    x0 REAL NOT NULL, y0 REAL NOT NULL, x1 REAL NOT NULL, y1 REAL NOT NULL,
    PRIMARY KEY (picture, keyword)
) WITHOUT ROWID;
INSERT INTO "spots" VALUES(5,4,0.25,0.5,0.75,1.0);
CREATE TABLE steps (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        label TEXT NOT NULL,
        time REAL NOT NULL,
        undone INTEGER NOT NULL DEFAULT 0,
        changes TEXT NOT NULL
    , kind TEXT NOT NULL DEFAULT 'edit', subject TEXT NOT NULL DEFAULT '', author TEXT NOT NULL DEFAULT '');
INSERT INTO "steps" VALUES(1,'Import labels.csv',1.79820425968821763994e+09,0,'[["keywords",[1],null,["sea",null,"","",true]],["keywords",[2],null,["Animals",null,"","",true]],["keywords",[3],null,["Birds",2,"","",true]],["keywords",[4],null,["heron",3,"","",true]],["decisions",[2,1],null,[1,"imported"]],["decisions",[2,4],null,[1,"imported"]],["done",[2],null,[1]]]','import','labels.csv','');
INSERT INTO "steps" VALUES(2,'Mark done: café 01.jpg',1.79820425969952201838e+09,0,'[["keywords",[5],null,["sky",null,"","",true]],["keywords",[6],null,["Paris, Texas",null,"","",true]],["keywords",[7],null,["cat",null,"","",true]],["decisions",[3,7],null,[-1,"hand"]],["decisions",[3,6],null,[1,"hand"]],["decisions",[3,5],null,[1,"hand"]],["done",[3],null,[2]]]','edit','','');
INSERT INTO "steps" VALUES(3,'Edit “sky”',1.79820425970720076556e+09,0,'[["keywords",[5],["sky",null,"","",true],["sky",null,"up","S",true]],["aliases",["heavens"],null,[5]]]','edit','','');
INSERT INTO "steps" VALUES(4,'Edit “Paris, Texas”',1.79820425970940136906e+09,0,'[["keywords",[6],["Paris, Texas",null,"","",true],["Paris, Texas",null,"","",false]]]','edit','','');
INSERT INTO "steps" VALUES(5,'Rule: “sky” excludes “cat”',1.7982042597153456211e+09,0,'[["rules",["excludes",5,7],null,[]]]','edit','','');
INSERT INTO "steps" VALUES(6,'Keep out of training: IMG_0003.JPG',1.79820425972304606438e+09,0,'[["held_out",[1],null,[]]]','edit','','');
INSERT INTO "steps" VALUES(7,'Accept, check and save a search',1.79820425973117065422e+09,0,'[["decisions",[1,5],null,[1,"bulk"]],["keywords",[8],null,["heron",null,"","",true]],["decisions",[1,8],null,[1,"hand"]],["checked",[3,5],null,[]],["searches",["Skies"],null,["sky -cat"]]]','edit','','');
INSERT INTO "steps" VALUES(9,'Add the folder “Drive”',1.79828785628719806672e+09,0,'[["folders",["Drive"],null,["/media/drive"]]]','edit','','first');
INSERT INTO "steps" VALUES(10,'Add the folder “Card”',1.79828785629019761082e+09,0,'[["folders",["Card"],null,["/media/card"]]]','edit','','first');
INSERT INTO "steps" VALUES(11,'Confirm “sea” on 3 pictures',1.79828786066234612463e+09,0,'[["decisions",[7,1],null,[1,"hand","first",1798287860]],["decisions",[6,1],null,[1,"hand","first",1798287860]],["decisions",[8,1],null,[1,"hand","first",1798287860]]]','edit','','first');
INSERT INTO "steps" VALUES(12,'Mark done: 1962.tif',1.79828786066648387909e+09,0,'[["keywords",[10],null,["Weather",null,"","",true,"",false,false,false,true]],["keywords",[11],null,["rain",10,"","",true,"",false,false,false,true]],["decisions",[9,7],null,[-1,"hand","first",1798287860]],["decisions",[9,11],null,[1,"hand","first",1798287860]],["decisions",[9,5],null,[1,"hand","first",1798287860]],["done",[9],null,[3,"first",1798287860]]]','edit','','first');
INSERT INTO "steps" VALUES(13,'Confirm 2 keywords on dawn.jpg',1.79828786066785502439e+09,0,'[["decisions",[5,7],null,[1,"hand","first",1798287860]],["decisions",[5,5],null,[1,"hand","first",1798287860]]]','edit','','first');
INSERT INTO "steps" VALUES(14,'Clear “cat” on dawn.jpg',1.79828786066911792754e+09,0,'[["withdrawn",[5,7,1,"first",1798287860],null,[]],["decisions",[5,7],[1,"hand","first",1798287860],null]]','edit','','first');
INSERT INTO "steps" VALUES(15,'Remove the folder “Card”',1.79828786067410182954e+09,0,'[["decisions",[8,1],[1,"hand","first",1798287860],null],["folders",["Card"],["/media/card"],null]]','remove folder','Card','first');
INSERT INTO "steps" VALUES(16,'Point at “heron” on dawn.jpg',1.79828786067570543282e+09,0,'[["decisions",[5,4],null,[1,"hand","first",1798287860]],["spots",[5,4],null,[0.25,0.5,0.75,1.0]]]','edit','','first');
INSERT INTO "steps" VALUES(17,'Set the date of 1 picture',1.79828786067686414713e+09,0,'[["dates",[9],null,["1962-07"]]]','edit','','first');
INSERT INTO "steps" VALUES(18,'Put 1 picture in test split',1.79828786067790722842e+09,0,'[["splits",[5],null,["test"]]]','edit','','first');
INSERT INTO "steps" VALUES(19,'Add keywords from birds.ttl',1.79828786068845534323e+09,0,'[["keywords",[12],null,["Fishers",null,"They catch fish","",true,"http://example.org/t/fishers",false,false,false,true]],["keywords",[13],null,["Machines",null,"","",true,"http://example.org/t/machines",false,false,false,true]],["keywords",[14],null,["crane",13,"","",true,"http://example.org/t/hoist",false,false,false,true]],["keywords",[15],null,["crane",3,"","",true,"http://example.org/t/crane",false,false,false,true]],["keywords",[2],["Animals",null,"","",1,"",0,0,0,1],["Animals",null,"","",true,"http://example.org/t/animals",false,false,false,true]],["keywords",[3],["Birds",2,"","",1,"",0,0,0,1],["Birds",2,"","",true,"http://example.org/t/birds",false,false,false,true]],["keywords",[4],["heron",3,"","",1,"",0,0,0,1],["heron",3,"Wading, with a \"folded\" neck","",true,"http://example.org/t/heron",false,false,false,true]],["aliases",["egret"],null,[4]],["aliases",["hern"],null,[4]],["vocabulary",["statements"],null,["{\"http://example.org/t/scheme\":[[\"http://www.w3.org/1999/02/22-rdf-syntax-ns#type\",\"http://www.w3.org/2004/02/skos/core#ConceptScheme\",null,\"\",false],[\"http://www.w3.org/2004/02/skos/core#prefLabel\",\"Things\",\"en\",\"\",false],[\"http://www.w3.org/2004/02/skos/core#hasTopConcept\",\"http://example.org/t/animals\",null,\"\",false],[\"http://example.org/t/maker\",\"_:nc2e5fdb154a5433685e78ab1317f8890b1\",null,\"\",false]],\"_:nc2e5fdb154a5433685e78ab1317f8890b1\":[[\"http://example.org/t/name\",\"An archive\",\"\",\"\",false]],\"http://example.org/t/animals\":[[\"http://www.w3.org/1999/02/22-rdf-syntax-ns#type\",\"http://www.w3.org/2004/02/skos/core#Concept\",null,\"\",false],[\"http://www.w3.org/2004/02/skos/core#prefLabel\",\"Animals\",\"en\",\"\",true],[\"http://www.w3.org/2004/02/skos/core#prefLabel\",\"Tiere\",\"de\",\"\",false],[\"http://www.w3.org/2004/02/skos/core#topConceptOf\",\"http://example.org/t/scheme\",null,\"\",false]],\"http://example.org/t/birds\":[[\"http://www.w3.org/1999/02/22-rdf-syntax-ns#type\",\"http://www.w3.org/2004/02/skos/core#Concept\",null,\"\",false],[\"http://www.w3.org/2004/02/skos/core#prefLabel\",\"Birds\",\"en\",\"\",true],[\"http://www.w3.org/2004/02/skos/core#prefLabel\",\"V\\u00f6gel\",\"de\",\"\",false],[\"http://www.w3.org/2004/02/skos/core#broader\",\"http://example.org/t/animals\",null,\"\",true],[\"http://www.w3.org/2004/02/skos/core#narrower\",\"http://example.org/t/heron\",null,\"\",true],[\"http://www.w3.org/2004/02/skos/core#notation\",\"7\",\"\",\"http://example.org/t/code\",false]],\"http://example.org/t/heron\":[[\"http://www.w3.org/1999/02/22-rdf-syntax-ns#type\",\"http://www.w3.org/2004/02/skos/core#Concept\",null,\"\",false],[\"http://www.w3.org/2004/02/skos/core#prefLabel\",\"heron\",\"en\",\"\",true],[\"http://www.w3.org/2004/02/skos/core#prefLabel\",\"Reiher\",\"de\",\"\",false],[\"http://www.w3.org/2004/02/skos/core#broader\",\"http://example.org/t/birds\",null,\"\",true],[\"http://www.w3.org/2004/02/skos/core#broader\",\"http://example.org/t/fishers\",null,\"\",false],[\"http://www.w3.org/2004/02/skos/core#altLabel\",\"egret\",\"en\",\"\",true],[\"http://www.w3.org/2004/02/skos/core#altLabel\",\"hern\",\"\",\"\",true],[\"http://www.w3.org/2004/02/skos/core#altLabel\",\"Fischreiher\",\"de\",\"\",false],[\"http://www.w3.org/2004/02/skos/core#related\",\"http://example.org/t/crane\",null,\"\",false],[\"http://www.w3.org/2004/02/skos/core#scopeNote\",\"Wading, with a \\\"folded\\\" neck\",\"en\",\"\",true],[\"http://www.w3.org/2004/02/skos/core#scopeNote\",\"Watvogel\",\"de\",\"\",false]],\"http://example.org/t/fishers\":[[\"http://www.w3.org/1999/02/22-rdf-syntax-ns#type\",\"http://www.w3.org/2004/02/skos/core#Concept\",null,\"\",false],[\"http://www.w3.org/2004/02/skos/core#prefLabel\",\"Fishers\",\"en\",\"\",true],[\"http://www.w3.org/2004/02/skos/core#definition\",\"They catch fish\",\"en\",\"\",true]],\"http://example.org/t/crane\":[[\"http://www.w3.org/1999/02/22-rdf-syntax-ns#type\",\"http://www.w3.org/2004/02/skos/core#Concept\",null,\"\",false],[\"http://www.w3.org/2004/02/skos/core#prefLabel\",\"crane\",\"en\",\"\",true],[\"http://www.w3.org/2004/02/skos/core#prefLabel\",\"Kranich\",\"de\",\"\",false],[\"http://www.w3.org/2004/02/skos/core#broader\",\"http://example.org/t/birds\",null,\"\",true],[\"http://www.w3.org/2004/02/skos/core#altLabel\",\"heron\",\"en\",\"\",false],[\"http://www.w3.org/2004/02/skos/core#exactMatch\",\"http://example.org/other/grus\",null,\"\",false]],\"http://example.org/t/machines\":[[\"http://www.w3.org/1999/02/22-rdf-syntax-ns#type\",\"http://www.w3.org/2004/02/skos/core#Concept\",null,\"\",false],[\"http://www.w3.org/2004/02/skos/core#prefLabel\",\"Machines\",\"en\",\"\",true],[\"http://www.w3.org/2004/02/skos/core#prefLabel\",\"Maschinen\",\"de\",\"\",false]],\"http://example.org/t/hoist\":[[\"http://www.w3.org/1999/02/22-rdf-syntax-ns#type\",\"http://www.w3.org/2004/02/skos/core#Concept\",null,\"\",false],[\"http://www.w3.org/2004/02/skos/core#prefLabel\",\"crane\",\"en\",\"\",true],[\"http://www.w3.org/2004/02/skos/core#prefLabel\",\"Kran\",\"de\",\"\",false],[\"http://www.w3.org/2004/02/skos/core#broader\",\"http://example.org/t/machines\",null,\"\",true]]}"]]]','edit','','first');
INSERT INTO "steps" VALUES(20,'Edit “Weather”',1.79828786069001197818e+09,0,'[["keywords",[10],["Weather",null,"","",true,"",false,false,false,true],["Weather",null,"","",true,"",true,false,true,false]]]','edit','','first');
INSERT INTO "steps" VALUES(21,'Edit “Paris, Texas”',1.79828786069135498999e+09,0,'[["keywords",[6],["Paris, Texas",null,"","",0,"",0,0,0,1],["Paris, Texas",null,"","",false,"",false,true,false,true]]]','edit','','first');
INSERT INTO "steps" VALUES(22,'Not synonyms',1.79828786069237565991e+09,0,'[["distinct_pairs",[1,5],null,[]]]','edit','','first');
INSERT INTO "steps" VALUES(23,'Start from model-1.tagfield',1.79828786070180320737e+09,0,'[["keywords",[16],null,["Birds",null,"","",true,"",false,false,false,true]],["keywords",[17],null,["heron",16,"","",true,"",false,false,false,true]],["keywords",[18],null,["marsh",null,"","",true,"",false,false,false,true]],["keywords",[19],null,["gull",16,"","",true,"",false,false,false,true]],["keywords",[20],null,["People",null,"","",true,"",false,false,false,true]],["keywords",[21],null,["Zebedee",20,"","",true,"",false,false,false,true]],["keywords",[22],null,["boat",null,"","",true,"",false,false,false,true]],["aliases",["fowl"],null,[16]],["vocabulary",["inherited"],null,["{\"0db0d235d14f799d\": [[1, 16], [2, 17], [3, 18], [4, 19], [5, 1], [6, 20], [7, 21], [8, 22]]}"]]]','import','model-1.tagfield','first');
INSERT INTO "steps" VALUES(24,'Import back.json',1.7982878607479085922e+09,0,'[["decisions",[2,5],null,[-1,"hand","second",1798287860]],["disagreements",[3,7],null,["opposite","back.json","",1,"hand","second",1798287860]]]','import','back.json','first');
INSERT INTO "steps" VALUES(25,'Notice keywords that another program changed',1.7982878608121824265e+09,0,'[["disagreements",[5,5],null,["outside","dawn.jpg.xmp","",0,"imported","",1798287860]],["disagreements",[5,"mist"],null,["outside","dawn.jpg.xmp","",1,"imported","",1798287860]]]','edit','','first');
INSERT INTO "steps" VALUES(26,'Take replaced files for new ones',1.7982878608143970967e+09,0,'[["settled",[10,7],null,[]]]','edit','','first');
INSERT INTO "steps" VALUES(27,'Lock the vocabulary',1.79828786082675671576e+09,0,'[["vocabulary",["locked"],null,["yes"]]]','edit','','first');
INSERT INTO "steps" VALUES(28,'Confirm “cat” on beach.jpg',1.7982878608282113075e+09,1,'[["decisions",[2,7],null,[1,"hand","first",1798287860]]]','edit','','first');
CREATE TABLE vocabulary (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO "vocabulary" VALUES('statements','{"http://example.org/t/scheme":[["http://www.w3.org/1999/02/22-rdf-syntax-ns#type","http://www.w3.org/2004/02/skos/core#ConceptScheme",null,"",false],["http://www.w3.org/2004/02/skos/core#prefLabel","Things","en","",false],["http://www.w3.org/2004/02/skos/core#hasTopConcept","http://example.org/t/animals",null,"",false],["http://example.org/t/maker","_:nc2e5fdb154a5433685e78ab1317f8890b1",null,"",false]],"_:nc2e5fdb154a5433685e78ab1317f8890b1":[["http://example.org/t/name","An archive","","",false]],"http://example.org/t/animals":[["http://www.w3.org/1999/02/22-rdf-syntax-ns#type","http://www.w3.org/2004/02/skos/core#Concept",null,"",false],["http://www.w3.org/2004/02/skos/core#prefLabel","Animals","en","",true],["http://www.w3.org/2004/02/skos/core#prefLabel","Tiere","de","",false],["http://www.w3.org/2004/02/skos/core#topConceptOf","http://example.org/t/scheme",null,"",false]],"http://example.org/t/birds":[["http://www.w3.org/1999/02/22-rdf-syntax-ns#type","http://www.w3.org/2004/02/skos/core#Concept",null,"",false],["http://www.w3.org/2004/02/skos/core#prefLabel","Birds","en","",true],["http://www.w3.org/2004/02/skos/core#prefLabel","V\u00f6gel","de","",false],["http://www.w3.org/2004/02/skos/core#broader","http://example.org/t/animals",null,"",true],["http://www.w3.org/2004/02/skos/core#narrower","http://example.org/t/heron",null,"",true],["http://www.w3.org/2004/02/skos/core#notation","7","","http://example.org/t/code",false]],"http://example.org/t/heron":[["http://www.w3.org/1999/02/22-rdf-syntax-ns#type","http://www.w3.org/2004/02/skos/core#Concept",null,"",false],["http://www.w3.org/2004/02/skos/core#prefLabel","heron","en","",true],["http://www.w3.org/2004/02/skos/core#prefLabel","Reiher","de","",false],["http://www.w3.org/2004/02/skos/core#broader","http://example.org/t/birds",null,"",true],["http://www.w3.org/2004/02/skos/core#broader","http://example.org/t/fishers",null,"",false],["http://www.w3.org/2004/02/skos/core#altLabel","egret","en","",true],["http://www.w3.org/2004/02/skos/core#altLabel","hern","","",true],["http://www.w3.org/2004/02/skos/core#altLabel","Fischreiher","de","",false],["http://www.w3.org/2004/02/skos/core#related","http://example.org/t/crane",null,"",false],["http://www.w3.org/2004/02/skos/core#scopeNote","Wading, with a \"folded\" neck","en","",true],["http://www.w3.org/2004/02/skos/core#scopeNote","Watvogel","de","",false]],"http://example.org/t/fishers":[["http://www.w3.org/1999/02/22-rdf-syntax-ns#type","http://www.w3.org/2004/02/skos/core#Concept",null,"",false],["http://www.w3.org/2004/02/skos/core#prefLabel","Fishers","en","",true],["http://www.w3.org/2004/02/skos/core#definition","They catch fish","en","",true]],"http://example.org/t/crane":[["http://www.w3.org/1999/02/22-rdf-syntax-ns#type","http://www.w3.org/2004/02/skos/core#Concept",null,"",false],["http://www.w3.org/2004/02/skos/core#prefLabel","crane","en","",true],["http://www.w3.org/2004/02/skos/core#prefLabel","Kranich","de","",false],["http://www.w3.org/2004/02/skos/core#broader","http://example.org/t/birds",null,"",true],["http://www.w3.org/2004/02/skos/core#altLabel","heron","en","",false],["http://www.w3.org/2004/02/skos/core#exactMatch","http://example.org/other/grus",null,"",false]],"http://example.org/t/machines":[["http://www.w3.org/1999/02/22-rdf-syntax-ns#type","http://www.w3.org/2004/02/skos/core#Concept",null,"",false],["http://www.w3.org/2004/02/skos/core#prefLabel","Machines","en","",true],["http://www.w3.org/2004/02/skos/core#prefLabel","Maschinen","de","",false]],"http://example.org/t/hoist":[["http://www.w3.org/1999/02/22-rdf-syntax-ns#type","http://www.w3.org/2004/02/skos/core#Concept",null,"",false],["http://www.w3.org/2004/02/skos/core#prefLabel","crane","en","",true],["http://www.w3.org/2004/02/skos/core#prefLabel","Kran","de","",false],["http://www.w3.org/2004/02/skos/core#broader","http://example.org/t/machines",null,"",true]]}');
INSERT INTO "vocabulary" VALUES('inherited','{"0db0d235d14f799d": [[1, 16], [2, 17], [3, 18], [4, 19], [5, 1], [6, 20], [7, 21], [8, 22]]}');
INSERT INTO "vocabulary" VALUES('locked','yes');
CREATE TABLE withdrawn (
    picture INTEGER, keyword INTEGER, state INTEGER, author TEXT, time INTEGER,
    PRIMARY KEY (picture, keyword, state, author, time)
) WITHOUT ROWID;
INSERT INTO "withdrawn" VALUES(5,7,1,'first',1798287860);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('pictures',10);
INSERT INTO "sqlite_sequence" VALUES('keywords',22);
INSERT INTO "sqlite_sequence" VALUES('scopes',3);
INSERT INTO "sqlite_sequence" VALUES('steps',28);
COMMIT;
