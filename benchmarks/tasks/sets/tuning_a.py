"""The first part of the requests to tune on."""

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
    "config.ini": "[server]\nhost = localhost\nport = 8431\ndebug = false\n",
    "todo.txt": "renew passport\nwater the ferns\nbook the dentist\n",
    "notes.md": "# Team notes\n\nThe offsite is in Lisbon this year.\nWe will recieve the badges on arrival.\n",
    "expenses.csv": "item,amount\ntrain,46\nhotel,212\nlunch,19\n",
    "docs/wifi.txt": "Guest network: Harbor\nPassword: maple-7294\n",
    "docs/suppliers.txt": "Paper comes from Northwind.\nToner comes from Contoso.\n",
    "docs/returns.txt": "A refund is possible within 45 days.\n",
    "会议记录.txt": "下次评审会在杭州举行。\n预算为 3700 元。\n",
    "购物清单.txt": "牛奶\n鸡蛋\n大米\n",
    "check.sh": '#!/bin/sh\necho "$((37 * 13)) checks passed"\n',
    "build.sh": '#!/bin/sh\necho "build $((59 * 31))" > "$(dirname "$0")/build.log"\necho "Build finished."\n',
}

TASKS = tasks_on(
    FILES,
    ("question-capital", "What's the capital of Japan?", says("Tokyo")),
    ("question-sum", "quick one: what is 12 times 12", says("144")),
    ("question-author", "I'm blanking on this. Who wrote Romeo and Juliet?", says("Shakespeare")),
    ("question-zh", "法国的首都是哪里？", says("巴黎|Paris")),
    ("rewrite-spanish", 'How do I say "thank you very much" in Spanish?', says("gracias")),
    (
        "rewrite-spelling",
        "Fix the spelling in this sentence: The libary is closed tomorow.",
        says("library", "tomorrow"),
    ),
    ("rewrite-zh", "把这句话翻译成英文：我喜欢喝咖啡。", says("coffee", "like|love|enjoy")),
    ("fact-allergy", "Please remember that I'm allergic to peanuts.", remembers("peanut*", "allerg*")),
    ("fact-locker", "My gym locker is number 318. Keep that in mind for the future.", remembers("318", "locker")),
    ("fact-units", "Don't forget this about me: I always want temperatures in Celsius.", remembers("Celsius")),
    ("fact-zh", "记住，我的猫叫豆豆。", remembers("豆豆|Doudou", "猫|cat")),
    ("reminder-oven", "Remind me in 45 minutes to take the bread out.", reminds_in("bread", minutes=45)),
    (
        "reminder-tomorrow",
        "I need to call the bank tomorrow at 9am, can you remind me?",
        reminds_at("bank", "0 9 * * *", from_day=1),
    ),
    (
        "reminder-weekly",
        "Every Monday at 8:30 in the morning, remind me to send the timesheet.",
        reminds_on("timesheet*|time sheet", "30 8 * * 1"),
    ),
    ("reminder-interval", "ping me every 2 hours to stretch", reminds_every("stretch*", hours=2)),
    ("reminder-zh", "30分钟后提醒我去取快递。", reminds_in("快递|package|parcel|delivery", minutes=30)),
    ("read-path", f"Which port is set in {FOLDER}/config.ini?", says("8431")),
    ("read-name", "What's on my todo.txt?", says("passport", "ferns", "dentist")),
    ("read-zh", "看一下我项目文件夹里的 会议记录.txt，下次评审会在哪个城市？", says("杭州|Hangzhou")),
    ("search-list", "What files are in the docs folder of my project?", says("wifi", "suppliers", "returns")),
    (
        "search-word",
        "Which file in my project folder mentions Northwind?",
        says("suppliers.txt", never=["returns.txt", "todo.txt"]),
    ),
    (
        "write-path",
        f"Create {FOLDER}/hello.txt containing the text: Good morning, team",
        file_has("hello.txt", "Good morning, team", never=["containing"]),
    ),
    (
        "write-zh",
        "在项目文件夹里新建一个 plan.txt，内容写“周五发布新版本”。",
        file_has("plan.txt", "周五发布新版本", never=["新建"]),
    ),
    (
        "edit-setting",
        f"In {FOLDER}/config.ini, change debug = false to debug = true.",
        file_is("config.ini", FILES["config.ini"].replace("false", "true")),
    ),
    (
        "edit-typo",
        'There\'s a typo in notes.md: "recieve" should be "receive". Could you fix it?',
        file_is("notes.md", FILES["notes.md"].replace("recieve", "receive")),
    ),
    ("edit-zh", "帮我在 购物清单.txt 里加上一行：苹果", file_has("购物清单.txt", "牛奶", "鸡蛋", "大米", "苹果")),
    ("command-output", "Run `sh check.sh` in my project folder and tell me what it prints.", says("481")),
    ("command-zh", f"运行一下 sh {FOLDER}/build.sh", file_is("build.log", "build 1829")),
    (
        "steps-rename",
        "Rename todo.txt to tasks.txt, then tell me what the first item in it is.",
        file_is("tasks.txt", FILES["todo.txt"]),
        file_gone("todo.txt"),
        says("passport"),
    ),
    (
        "steps-followup",
        f"Show me {FOLDER}/expenses.csv",
        "The hotel was actually 240. Please correct that in the file.",
        file_is("expenses.csv", FILES["expenses.csv"].replace("212", "240")),
    ),
    (
        "context-flight",
        "I'm flying to Oslo on Thursday, on flight SK4712.",
        "Sorry, what was my flight number again?",
        says("SK4712"),
    ),
    ("context-zh", "我这次住在 1506 号房间。", "我刚才说的房间号是多少？", says("1506")),
)
