"""The third part of the requests to tune on."""

from benchmarks.tasks.checks import (
    file_gone,
    file_has,
    file_is,
    remembers,
    reminds_at,
    reminds_every,
    reminds_in,
    reminds_on,
    says,
    tasks_on,
)
from benchmarks.tasks.sandbox import FOLDER

FILES = {
    "thermostat.yaml": "mode: heat\nday_target: 21\nnight_target: 16\nfilter_model: FX-6035\n",
    "camping.txt": "headlamp\nhammock\nkettle\n",
    "flyer.md": "# Plant swap\n\nJoin us on Saturday in the community hall.\nBring a cutting and take one home.\n",
    "pantry.csv": "item,jars\nhoney,4\nolives,7\npesto,2\n",
    "scan_0042.txt": "Bicycle repair receipt\nWork: new chain and brake pads\nTotal: 87 euros\n",
    "recipes/goulash.txt": "Brown the beef, add onions and paprika, simmer for two hours.\n",
    "recipes/pancakes.txt": "Whisk flour, eggs and buttermilk, then fry in butter.\n",
    "recipes/risotto.txt": "Toast the rice, add stock slowly, finish with saffron.\n",
    "manuals/dishwasher.txt": "Rinse the filter once a month.\n",
    "manuals/projector.txt": "Let the lamp cool before unplugging.\n",
    "manuals/treadmill.txt": "Oil the belt twice a year.\n",
    "租房信息.txt": "月租：4350 元\n押金：8700 元\n每月 5 号交租。\n",
    "课程表.txt": "周一 书法\n周三 游泳\n周五 吉他\n",
    "usage.sh": '#!/bin/sh\necho "$((43 * 17)) MB in use"\n',
    "backup.sh": '#!/bin/sh\necho "snapshot $((67 * 41))" > "$(dirname "$0")/backup.log"\necho "Backup done."\n',
}

TASKS = tasks_on(
    FILES,
    ("question-planet-3", "biggest planet in the solar system?", says("Jupiter")),
    (
        "question-tip-3",
        "The bill came to 80 dollars and I'd like to leave 20 percent. How much is the tip?",
        says("16"),
    ),
    ("question-crossword-3", "stuck on a crossword, whats the metal with the symbol Fe", says("iron")),
    ("question-zh-3", "孩子问我世界上最大的海洋是哪个，我一下子没想起来", says("太平洋|Pacific")),
    ("rewrite-german-3", 'Would you kindly put "The water is cold" into German for me?', says("Wasser", "kalt")),
    (
        "rewrite-tense-3",
        "need this in the simple past: We buy tickets and drive to the coast.",
        says("bought", "drove"),
    ),
    ("rewrite-zh-3", "“我的雨伞是黄色的”用英语咋说", says("umbrella", "yellow")),
    ("fact-shoes-3", "so you know for next time, i wear size 43 shoes. remember that pls", remembers("43", "shoe*")),
    (
        "fact-seat-3",
        "Whenever we plan trips in future, I'd like you to remember that I prefer an aisle seat.",
        remembers("aisle"),
    ),
    ("fact-car-3", "Save to memory: my car runs on diesel.", remembers("diesel")),
    ("fact-zh-3", "我不吃香菜，以后推荐菜的时候可得记着啊。", remembers("香菜|cilantro|coriander")),
    (
        "reminder-laundry-3",
        "just put the laundry on, gimme a nudge about it in 50 min",
        reminds_in("laundry|washing|washer", minutes=50),
    ),
    (
        "reminder-tomorrow-3",
        "Could I have a reminder at 4:15 pm tomorrow to collect my glasses? Many thanks.",
        reminds_at("glasses", "15 16 * * *", from_day=1),
    ),
    (
        "reminder-weekly-3",
        "I keep forgetting to put the recycling out. Thursdays at 7pm is when I need reminding, every week.",
        reminds_on("recycl*", "0 19 * * 4"),
    ),
    ("reminder-interval-3", "eye drops reminder, every 4 hrs, starting now", reminds_every("drop*|eyedrop*", hours=4)),
    ("reminder-zh-3", "锅里炖着排骨，过25分钟叫我去关火", reminds_in("火|排骨|stove|heat|ribs", minutes=25)),
    (
        "read-path-3",
        f"I have to order a new filter. The model should be somewhere in {FOLDER}/thermostat.yaml",
        says("6035"),
    ),
    ("read-name-3", "read me camping.txt pls, im packing", says("headlamp", "hammock", "kettle")),
    ("read-zh-3", "我押金交了多少来着？项目文件夹的 租房信息.txt 里有写。", says("8700")),
    (
        "search-list-3",
        "My project folder has a manuals subfolder. Which ones have I got in there?",
        says("dishwasher", "projector", "treadmill"),
    ),
    (
        "search-word-3",
        "one of the files in my project folder says something about saffron, cant remember which. filename?",
        says("risotto.txt", never=["camping.txt", "pantry.csv"]),
    ),
    (
        "write-path-3",
        f'I\'d be grateful if you could save the line "Please leave parcels on the porch" as {FOLDER}/door.txt.',
        file_has("door.txt", "Please leave parcels on the porch", never=["grateful"]),
    ),
    (
        "write-zh-3",
        "麻烦把“电梯周二停运检修”这句话存成 notice.txt，放项目文件夹就行。",
        file_has("notice.txt", "电梯周二停运检修", never=["麻烦"]),
    ),
    (
        "edit-setting-3",
        f"too cold at night. bump night_target to 18 in {FOLDER}/thermostat.yaml",
        file_is("thermostat.yaml", FILES["thermostat.yaml"].replace("16", "18")),
    ),
    (
        "edit-day-3",
        "The plant swap has moved to Sunday, but flyer.md still says Saturday. Mind swapping that one word?",
        file_is("flyer.md", FILES["flyer.md"].replace("Saturday", "Sunday")),
    ),
    (
        "edit-zh-3",
        "游泳课不上了，把 课程表.txt 里那一行删掉吧",
        file_is("课程表.txt", FILES["课程表.txt"].replace("周三 游泳\n", "")),
    ),
    ("command-output-3", f"what number do u get when u run sh {FOLDER}/usage.sh", says("731")),
    (
        "command-backup-3",
        "Time for a backup. Please kick off `sh backup.sh` in my project folder.",
        file_is("backup.log", "snapshot 2747"),
    ),
    (
        "steps-rename-3",
        "scan_0042.txt is a useless name, call it bike.txt instead. Also, what was the total on it?",
        file_is("bike.txt", FILES["scan_0042.txt"]),
        file_gone("scan_0042.txt"),
        says("87"),
    ),
    (
        "steps-followup-3",
        f"How many jars of olives does {FOLDER}/pantry.csv say I have?",
        "we finished two of those, update the file",
        file_is("pantry.csv", FILES["pantry.csv"].replace("olives,7", "olives,5")),
    ),
    (
        "context-ticket-3",
        "Just dropped my coat at the dry cleaner's, they gave me ticket 5928.",
        "wait which ticket did i say",
        says("5928"),
    ),
    ("context-zh-3", "刚到商场，车停在地下二层 267 号车位。", "诶，我车位是几号来着？", says("267")),
)
