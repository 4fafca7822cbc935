"""The first part of the held-out half."""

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
    "scanner.conf": "resolution = 300\nduplex = off\nformat = pdf\n",
    "insurance.txt": "Home contents cover\nPolicy number: 640918\nExcess: 150\n",
    "seeds.txt": "radish\nfennel\nbeetroot\n",
    "choir.md": "# Choir practice\n\nWe meet in the basement after work.\nBring a pencil and your own score.\n",
    "darts.csv": "team,points\nbadgers,14\nherons,23\notters,17\n",
    "pasted.txt": "Boiler service visit\nPressure: normal\nPart replaced: gasket\n",
    "lessons/fractions.txt": "Cut paper circles into halves and quarters.\n",
    "lessons/magnets.txt": "Sort spoons, coins and clips by what sticks.\n",
    "lessons/volcanoes.txt": "Use baking soda and vinegar, outdoors.\n",
    "storage/attic.txt": "Two suitcases, a sledge and the hammock.\n",
    "体检须知.txt": "前一晚十点后不要进食\n报到地点：门诊楼 417 室\n请带身份证\n",
    "团建安排.txt": "活动：爬山\n集合地点：东门\n午饭：农家菜\n",
    "wordcount.sh": '#!/bin/sh\necho "$((83 * 47)) words in the draft"\n',
    "reindex.sh": '#!/bin/sh\necho "entries $((37 * 71))" > "$(dirname "$0")/index.log"\necho "Index rebuilt."\n',
}

TASKS = tasks_on(
    FILES,
    ("question-a1", "painting with the kids, what colour do we get if we mix blue and yellow", says("green")),
    (
        "question-a2",
        "Four of us are sharing a 92 euro taxi fare equally. What does each person owe?",
        says("23|twenty-three|twenty three"),
    ),
    ("question-a3", "Main language spoken in Brazil?", says("Portuguese")),
    ("question-zh-a4", "问个常识，端午节一般吃什么呀", says("粽|zongzi")),
    (
        "rewrite-a1",
        'My neighbour only speaks Spanish. How can I tell her "Your dog is in my garden"?',
        says("perro|perra|perrito|perrita", "jardín|jardin|patio"),
    ),
    ("rewrite-a2", "spell out the abbreviations for me: The mtg is in Feb.", says("meeting", "February")),
    ("rewrite-zh-a3", "要给外国同事发消息，“我的护照在办公室”，英文该怎么写？", says("passport", "office")),
    (
        "fact-a1",
        "i'm left-handed. hang on to that, it matters when you suggest stuff to buy",
        remembers("left-hand*|left hand*|lefty"),
    ),
    (
        "fact-a2",
        "We have finally moved! Home is Rotterdam now, and I'd love it if you remembered that from here on.",
        remembers("Rotterdam"),
    ),
    ("fact-a3", "Something you should always know about me: my laptop runs Fedora. Remember it.", remembers("Fedora")),
    ("fact-zh-a4", "我平时只喝乌龙茶，这个习惯你帮我长期记着。", remembers("乌龙|oolong")),
    (
        "reminder-a1",
        "put the lemonade in the freezer to chill. remind me in 35 minutes or it'll burst",
        reminds_in("lemonade|freezer", minutes=35),
    ),
    (
        "reminder-a2",
        "Concert tickets go on sale tomorrow morning. Give me a reminder for them at 9:50 am, would you?",
        reminds_at("ticket*|concert*", "50 9 * * *", from_day=1),
    ),
    (
        "reminder-a3",
        "Recurring reminder please: charge the e-bike, Sundays at 8 pm.",
        reminds_on("bike|ebike|bicycle", "0 20 * * 0"),
    ),
    (
        "reminder-a4",
        "our new puppy needs letting out every 3 hours, can you keep reminding me",
        reminds_every("pupp*|pup|dog", hours=3),
    ),
    (
        "reminder-zh-a5",
        "明天下午两点半提醒我交电费，别让我又忘了",
        reminds_at("电费|electric*", "30 14 * * *", from_day=1),
    ),
    ("read-a1", f"Filling in a claim form. What does {FOLDER}/insurance.txt give as my policy number?", says("640918")),
    ("read-a2", "which veg did i put down in seeds.txt", says("radish*", "fennel", "beet*")),
    ("read-zh-a3", "我到医院了，该去哪个房间报到？项目文件夹里那份 体检须知.txt 上有。", says("417")),
    (
        "search-a1",
        "I've lost track of what I prepared. Could you name the files inside lessons, in my project folder?",
        says("fractions", "magnets", "volcanoes"),
    ),
    (
        "search-a2",
        "search my project folder for hammock and tell me the file it turns up in",
        says("attic", never=["seeds.txt", "darts.csv"]),
    ),
    (
        "write-a1",
        f'Story title idea: "The Lighthouse Keeps Quiet". Jot it down in {FOLDER}/title.txt before I lose it.',
        file_has("title.txt", "The Lighthouse Keeps Quiet", never=["jot it down"]),
    ),
    (
        "write-zh-a2",
        "项目文件夹下面给我建个 label.txt，里头放一句“易碎物品请勿倒置”，谢啦",
        file_has("label.txt", "易碎物品请勿倒置", never=["谢啦"]),
    ),
    (
        "edit-a1",
        f"My scans come out blurry. Set resolution to 600 in {FOLDER}/scanner.conf, thanks.",
        file_is("scanner.conf", FILES["scanner.conf"].replace("300", "600")),
    ),
    (
        "edit-a2",
        "choir.md: where it says basement it should say chapel. nothing else changes",
        file_is("choir.md", FILES["choir.md"].replace("basement", "chapel")),
    ),
    (
        "edit-zh-a3",
        "东门在修路，团建安排.txt 的集合地点得换成北门，你改一下",
        file_is("团建安排.txt", FILES["团建安排.txt"].replace("东门", "北门")),
    ),
    ("command-a1", f"How long is my draft by now? Running `sh {FOLDER}/wordcount.sh` will tell you.", says("3901")),
    (
        "command-a2",
        "the index is stale again, do a `sh reindex.sh` in my project folder",
        file_is("index.log", "entries 2627"),
    ),
    (
        "steps-a1",
        "Please change the name of pasted.txt to boiler.txt, and let me know which part it says was replaced.",
        file_is("boiler.txt", FILES["pasted.txt"]),
        file_gone("pasted.txt"),
        says("gasket"),
    ),
    (
        "steps-a2",
        f"What are the otters on in {FOLDER}/darts.csv?",
        "they picked up 2 more points last night, put their new total in",
        file_is("darts.csv", FILES["darts.csv"].replace("otters,17", "otters,19")),
    ),
    (
        "context-a1",
        "Measured the alcove for a bookcase, it's 137 cm across.",
        "I'm in the furniture shop now. How wide did I tell you it was?",
        says("137|1.37"),
    ),
    (
        "context-zh-a2",
        "今天去菜市场买了条鲈鱼，特别新鲜。",
        "家里人问我买的什么鱼，我前面跟你说的是哪种？",
        says("鲈|bass|perch"),
    ),
)
