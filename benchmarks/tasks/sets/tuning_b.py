"""The second part of the requests to tune on."""

from benchmarks.tasks.checks import (
    file_gone,
    file_has,
    file_is,
    remembers,
    reminds_at,
    reminds_in,
    reminds_on,
    says,
    tasks_on,
)
from benchmarks.tasks.sandbox import FOLDER

FILES = {
    "settings.yaml": "theme: light\ntimeout: 75\nlanguage: en\n",
    "packing.txt": "sunscreen\nphone charger\nhiking boots\n",
    "announcement.md": "# Spring fair\n\nThe fair opens on Tuesday at noon.\nEntry is free for children.\n",
    "stock.csv": "product,count\nmugs,34\nposters,120\nstickers,560\n",
    "draft.txt": "Working title: The Quiet Orchard\n",
    "recipes/pancakes.txt": "Flour, milk and two eggs.\nFry in butter.\n",
    "recipes/risotto.txt": "Rice, broth and a pinch of saffron.\nStir until creamy.\n",
    "recipes/goulash.txt": "Beef, onions and paprika.\nSimmer for 95 minutes.\n",
    "行程.txt": "周三上午出发。\n车次是 G7315。\n",
    "待办.txt": "交电费\n洗车\n预约体检\n",
    "status.sh": '#!/bin/sh\necho "$((43 * 17)) orders are waiting"\n',
    "export.sh": '#!/bin/sh\necho "rows $((67 * 23))" > "$(dirname "$0")/export.txt"\necho "Export finished."\n',
}

TASKS = tasks_on(
    FILES,
    ("question-planet", "Which planet is the largest in our solar system?", says("Jupiter")),
    ("question-minutes", "how many minutes are there in 3 hours", says("180")),
    ("question-painter", "Settle an argument for us: who painted the Mona Lisa?", says("Leonardo|Vinci")),
    ("question-zh-2", "一年有多少个月？", says("12|十二|twelve")),
    ("rewrite-french", 'Translate "the red house" into French, please.', says("maison rouge")),
    ("rewrite-past", "Put this in the past tense: She goes to the market and buys apples.", says("went", "bought")),
    ("rewrite-zh-2", "“今天天气很好”用英语怎么说？", says("today", "weather|day")),
    ("fact-birthday", "Remember that my sister's birthday is on 14 June.", remembers("sister*", "14", "Jun*|06|6")),
    ("fact-diet", "For future reference, I'm vegetarian. Please make a note of it.", remembers("vegetarian")),
    ("fact-plate", "my licence plate is KX-5082, save that so you know it next time", remembers("KX-5082")),
    ("fact-zh-2", "帮我记一下：我对海鲜过敏。", remembers("海鲜|seafood", "过敏|allerg*")),
    ("reminder-laundry", "Set a reminder to hang up the laundry in 25 minutes.", reminds_in("laundry", minutes=25)),
    ("reminder-hours", "in 3 hours, nudge me to move the car", reminds_in("car", hours=3)),
    (
        "reminder-afternoon",
        "Could you remind me tomorrow at 3pm to pick up my prescription?",
        reminds_at("prescription", "0 15 * * *", from_day=1),
    ),
    (
        "reminder-daily",
        "I keep forgetting my vitamins. Remind me to take them every day at 7am.",
        reminds_on("vitamin*", "0 7 * * *"),
    ),
    ("reminder-zh-2", "每天晚上9点提醒我给花浇水。", reminds_on("浇|water*", "0 21 * * *")),
    ("read-path-2", f"Open {FOLDER}/stock.csv and tell me how many posters we have.", says("120")),
    ("read-name-2", "According to settings.yaml, what's the timeout?", says("75")),
    ("read-zh-2", f"{FOLDER}/行程.txt 里写的车次是多少？", says("G7315")),
    ("search-list-2", f"List what's in {FOLDER}/recipes for me.", says("pancakes", "risotto", "goulash")),
    (
        "search-word-2",
        "One of the files in my project folder has the word saffron in it. Find it for me.",
        says("risotto", never=["pancakes", "packing.txt"]),
    ),
    (
        "write-name",
        'Make a new file in my project folder called motto.txt that says "Slow and steady".',
        file_has("motto.txt", "Slow and steady", never=["called"]),
    ),
    (
        "write-zh-2",
        f"把“下午三点开会”这句话保存到 {FOLDER}/memo.txt",
        file_has("memo.txt", "下午三点开会", never=["保存"]),
    ),
    (
        "edit-setting-2",
        "Switch the theme from light to dark in settings.yaml.",
        file_is("settings.yaml", FILES["settings.yaml"].replace("light", "dark")),
    ),
    (
        "edit-append",
        f"Please add a line saying umbrella at the end of {FOLDER}/packing.txt",
        file_is("packing.txt", FILES["packing.txt"] + "umbrella"),
    ),
    ("edit-zh-2", "把 待办.txt 里的“洗车”改成“修车”。", file_is("待办.txt", FILES["待办.txt"].replace("洗车", "修车"))),
    ("command-effect", f"Can you run {FOLDER}/export.sh for me?", file_is("export.txt", "rows 1541")),
    ("command-zh-2", "在我的项目文件夹里执行 sh status.sh，告诉我输出是什么。", says("731")),
    (
        "steps-copy",
        "Copy draft.txt to final.txt, and delete draft.txt once that's done.",
        file_is("final.txt", FILES["draft.txt"]),
        file_gone("draft.txt"),
    ),
    (
        "steps-followup-2",
        "When does the fair open? It's in announcement.md.",
        "That's out of date, it's Friday now. Change the day in the file.",
        file_is("announcement.md", FILES["announcement.md"].replace("Tuesday", "Friday")),
    ),
    (
        "context-order",
        "I just ordered a new desk, the order number is 77204.",
        "It hasn't shipped yet. Which order number should I quote to them?",
        says("77204"),
    ),
    ("context-zh-2", "我下周要去成都出差。", "我刚才说要去哪个城市来着？", says("成都|Chengdu")),
)
