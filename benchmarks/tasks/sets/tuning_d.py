"""The fourth part of the requests to tune on."""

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
    "sprinkler.ini": "[lawn]\nrun_minutes = 12\nskip_after_rain = yes\nvalve_part = VK-7214\n",
    "toppings.txt": "mushrooms\nspinach\npineapple\n",
    "listing.md": "# Desk for sale\n\nSolid pine, with two drawers.\nThe buyer collects from the ground floor.\n",
    "yarn.csv": "color,balls\ncream,3\nteal,9\nrust,5\n",
    "untitled3.txt": "Kayak rental confirmation\nBring: a towel and dry clothes\nMeet at: dock 58\n",
    "walks/canal.txt": "Flat all the way, with benches near the lock.\n",
    "walks/orchard.txt": "Muddy after rain, best when the trees are in bloom.\n",
    "walks/ridge.txt": "Steep at first, then down past the old windmill.\n",
    "warranties/blender.txt": "Two years, motor only.\n",
    "warranties/mattress.txt": "Ten years against sagging.\n",
    "warranties/telescope.txt": "Five years, lenses included.\n",
    "装修报价.txt": "地板：12600 元\n橱柜：9450 元\n刷墙：3800 元\n",
    "年货清单.txt": "春联\n瓜子\n腊肠\n",
    "mileage.sh": '#!/bin/sh\necho "$((29 * 23)) km this month"\n',
    "export.sh": '#!/bin/sh\necho "batch $((53 * 61))" > "$(dirname "$0")/export.log"\necho "Export finished."\n',
}

TASKS = tasks_on(
    FILES,
    ("question-hexagon", "how many sides on a hexagon", says("6|six")),
    (
        "question-muffins",
        "I'm baking for the school fair and have 7 trays with 6 muffins on each. How many does that make?",
        says("42|forty-two|forty two"),
    ),
    ("question-avocado", "settle a debate for us, which fruit is guacamole mostly made of?", says("avocado*")),
    ("question-zh-zodiac", "十二生肖里排第一的是啥动物来着", says("鼠|rat|mouse")),
    (
        "rewrite-italian",
        'How would I write "The house is small" in Italian? It is for my evening class.',
        says("casa", "piccola|piccolina"),
    ),
    ("rewrite-plurals", "make the nouns plural: The woman found a knife.", says("women", "knives")),
    ("rewrite-zh-window", "给酒店前台留个言，“厨房的窗户打不开”，帮我翻成英文", says("kitchen*", "window*")),
    ("fact-cello", "oh btw i play the cello, keep that in mind for future chats", remembers("cello|cellist")),
    (
        "fact-celsius",
        "I have never got the hang of other scales, so please remember that I want temperatures in Celsius.",
        remembers("Celsius|centigrade|°C"),
    ),
    ("fact-tortoise", "One to remember about me: I have a pet tortoise.", remembers("tortoise*")),
    ("fact-zh-job", "你记一下，我是做会计的，省得以后每回都要再说一遍。", remembers("会计|accountant|accounting")),
    (
        "reminder-dough",
        "dough's rising, ping me in 40 mins to check on it",
        reminds_in("dough|bread", minutes=40),
    ),
    (
        "reminder-locksmith",
        "The back door is sticking again. Please remind me to phone the locksmith tomorrow at 10:45 am.",
        reminds_at("locksmith", "45 10 * * *", from_day=1),
    ),
    (
        "reminder-aquarium",
        "Can you set up a reminder for every Tuesday, 6pm? It's to clean the aquarium, the poor fish deserve better.",
        reminds_on("aquarium|tank", "0 18 * * 2"),
    ),
    (
        "reminder-humidifier",
        "from now on remind me every 6 hours: refill humidifier",
        reminds_every("humidifier", hours=6),
    ),
    ("reminder-zh-mask", "刚敷上面膜，15分钟以后提醒我揭掉哈", reminds_in("面膜|mask", minutes=15)),
    (
        "read-valve",
        f"At the hardware store and they want the valve part number. Could you look in {FOLDER}/sprinkler.ini?",
        says("7214"),
    ),
    ("read-toppings", "ordering pizza, whats on toppings.txt", says("mushroom*", "spinach", "pineapple")),
    ("read-zh-quote", "看下项目文件夹里的 装修报价.txt，橱柜那项要多少钱？", says("9450")),
    (
        "search-warranties",
        "What have I filed under warranties in my project folder? Just the file names will do.",
        says("blender", "mattress", "telescope"),
    ),
    (
        "search-windmill",
        "i know i wrote about a windmill somewhere in my project folder.. whats the name of that file",
        says("ridge.txt", never=["toppings.txt", "yarn.csv"]),
    ),
    (
        "write-sign",
        f'Before I forget, make a new file {FOLDER}/stairs.txt that reads "Wet paint on the handrail". Cheers!',
        file_has("stairs.txt", "Wet paint on the handrail", never=["cheers"]),
    ),
    (
        "write-zh-lost",
        "帮我在项目文件夹新建一个 lost.txt，内容就写“捡到蓝色水杯一个”。",
        file_has("lost.txt", "捡到蓝色水杯一个", never=["帮我"]),
    ),
    (
        "edit-sprinkler",
        f"lawn's going brown, {FOLDER}/sprinkler.ini needs run_minutes at 20",
        file_is("sprinkler.ini", FILES["sprinkler.ini"].replace("= 12", "= 20")),
    ),
    (
        "edit-wood",
        "Turns out the desk I'm selling is oak. Would you replace pine with oak in listing.md? The rest is fine.",
        file_is("listing.md", FILES["listing.md"].replace("pine", "oak")),
    ),
    (
        "edit-zh-snacks",
        "家里瓜子还多着呢，年货清单.txt 里这一项直接去掉",
        file_is("年货清单.txt", FILES["年货清单.txt"].replace("瓜子\n", "")),
    ),
    ("command-mileage", f"sh {FOLDER}/mileage.sh - run that n tell me what it prints", says("667")),
    (
        "command-export",
        "I've finished for the day, so would you run the export? It's `sh export.sh`, in my project folder.",
        file_is("export.log", "batch 3233"),
    ),
    (
        "steps-kayak",
        "Which dock does untitled3.txt say to meet at? And rename it to kayak.txt so I can find it again.",
        file_is("kayak.txt", FILES["untitled3.txt"]),
        file_gone("untitled3.txt"),
        says("58"),
    ),
    (
        "steps-yarn",
        f"check {FOLDER}/yarn.csv, how much teal is left?",
        "Right, I bought four more today. Change the count to match, please.",
        file_is("yarn.csv", FILES["yarn.csv"].replace("teal,9", "teal,13")),
    ),
    (
        "context-page",
        "Finally getting into this novel, I stopped on page 384 last night.",
        "ugh bookmark fell out. what page was i on",
        says("384"),
    ),
    ("context-zh-queue", "在银行排队呢，人真多，我取的号是 176。", "我刚说我排多少号？", says("176")),
)
