"""The second part of the held-out half."""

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
    "podcast.toml": "[audio]\nbitrate = 128\nchannels = 2\nnormalize = true\n",
    "cabin.txt": "Check in from three o'clock.\nKey box code: 8357\nFirewood is behind the shed.\n",
    "repairs.txt": "gutter\ndoorbell\nbanister\n",
    "menu.md": "# Cafe lunch\n\nLentil soup with rye bread.\nPlum tart with custard.\n",
    "budget.csv": "category,limit\ngroceries,340\ntransport,85\nhobbies,60\n",
    "download.txt": "Pottery workshop booking\nRoom: 214\nWear an apron.\n",
    "workouts/rowing.txt": "Four hard intervals with easy strokes between.\n",
    "workouts/pilates.txt": "Half an hour on the mat.\n",
    "workouts/boxing.txt": "Skip rope, then six rounds on the bag.\n",
    "journal/september.txt": "Took the early ferry and saw a puffin on the cliffs.\n",
    "宽带套餐.txt": "速率：500 兆\n年费：1380 元\n合约期：两年\n",
    "想看的展.txt": "青铜器展\n恐龙化石展\n水彩画展\n",
    "photos.sh": '#!/bin/sh\necho "$((43 * 59)) photos in the library"\n',
    "payroll.sh": '#!/bin/sh\necho "total $((67 * 79))" > "$(dirname "$0")/payroll.log"\necho "Payslips are ready."\n',
}

TASKS = tasks_on(
    FILES,
    ("question-b1", "Sorry if this is a silly one, but what is a baby kangaroo called?", says("joey*")),
    ("question-b2", "9 weeks is how many days", says("63|sixty-three|sixty three")),
    ("question-b3", "got a postcard of machu picchu and now i'm curious, what country is that in?", says("Peru|Perú")),
    ("question-zh-b4", "一件衣服原价 350，打八折是多少钱？", says("280|二百八|两百八")),
    ("rewrite-b1", "french for 'the cheese is on the table' pls", says("fromage", "sur la table")),
    (
        "rewrite-b2",
        "Could you tidy up the spelling before I send this? We definately need a seperate room.",
        says("definitely", "separate"),
    ),
    ("rewrite-zh-b3", "这句英文啥意思，给我译成中文：The airport is closed because of snow.", says("机场", "雪")),
    ("fact-b1", "Add this to what you know about me for good: I'm learning Swedish.", remembers("Swedish")),
    (
        "fact-b2",
        "horror films give me nightmares lol. remember that for whenever i ask what to watch",
        remembers("horror"),
    ),
    (
        "fact-b3",
        "I can never find my library card, so would you memorise the number for me? It is 730462.",
        remembers("730462"),
    ),
    ("fact-zh-b4", "有件事希望你以后都记得：我老家在洛阳。", remembers("洛阳|Luoyang")),
    (
        "reminder-b1",
        "The first coat of varnish is on. In 2 hours, please remind me to do the second one.",
        reminds_in("varnish*|coat", hours=2),
    ),
    (
        "reminder-b2",
        "tmrw 7:20am remind me to defrost the chicken",
        reminds_at("chicken|defrost*", "20 7 * * *", from_day=1),
    ),
    (
        "reminder-b3",
        "My dentist has told me off again. I'd like a reminder to floss each night at 10:15 pm.",
        reminds_on("floss*", "15 22 * * *"),
    ),
    (
        "reminder-b4",
        "need a repeating reminder for my antibiotics, once every 8 hours",
        reminds_every("antibiotic*", hours=8),
    ),
    ("reminder-zh-b5", "以后每周五下午五点喊我写周报", reminds_on("周报|report", "0 17 * * 5")),
    ("read-b1", f"we're outside and can't get in!! key box code is in {FOLDER}/cabin.txt, what is it", says("8357")),
    (
        "read-b2",
        "I have a free afternoon for once. Tell me which jobs are waiting in repairs.txt.",
        says("gutter*", "doorbell|door bell", "banister"),
    ),
    ("read-zh-b3", f"我家宽带一年要交多少？查查 {FOLDER}/宽带套餐.txt", says("1380")),
    ("search-b1", f"names of everything in {FOLDER}/workouts?", says("rowing", "pilates", "boxing")),
    (
        "search-b2",
        "I made a note about seeing a puffin. It's in my project folder, but in which file? Please track it down.",
        says("september", never=["repairs.txt", "budget.csv"]),
    ),
    (
        "write-b1",
        'start a file away.txt in my project folder, only text in it should be "Back at my desk after lunch"',
        file_has("away.txt", "Back at my desk after lunch", never=["project folder"]),
    ),
    (
        "write-zh-b2",
        f"想好贺卡上写什么了：“愿你岁岁平安”。替我写进 {FOLDER}/card.txt 这个新文件里。",
        file_has("card.txt", "愿你岁岁平安", never=["替我"]),
    ),
    (
        "edit-b1",
        f"The episodes should be mono from now on, so please make channels 1 in {FOLDER}/podcast.toml.",
        file_is("podcast.toml", FILES["podcast.toml"].replace("channels = 2", "channels = 1")),
    ),
    (
        "edit-b2",
        "doorbell's fixed! take that line out of repairs.txt",
        file_is("repairs.txt", FILES["repairs.txt"].replace("doorbell\n", "")),
    ),
    (
        "edit-zh-b3",
        "朋友推荐了“敦煌壁画展”，在 想看的展.txt 末尾另起一行补上它",
        file_is("想看的展.txt", FILES["想看的展.txt"] + "敦煌壁画展\n"),
    ),
    (
        "command-b1",
        "Would you mind executing `sh photos.sh` in my project folder and passing on the count?",
        says("2537"),
    ),
    ("command-b2", f"end of the month, go ahead and run sh {FOLDER}/payroll.sh", file_is("payroll.log", "total 5293")),
    (
        "steps-b1",
        "move download.txt to pottery.txt, same folder. oh and what room does it say the workshop's in",
        file_is("pottery.txt", FILES["download.txt"]),
        file_gone("download.txt"),
        says("214"),
    ),
    (
        "steps-b2",
        f"What limit did I give myself for hobbies in {FOLDER}/budget.csv?",
        "That's too tight. Double it and save the file.",
        file_is("budget.csv", FILES["budget.csv"].replace("hobbies,60", "hobbies,120")),
    ),
    (
        "context-b1",
        "we went with a paint shade called marigold for the hallway, so pleased",
        "need another tin, what did i say the shade was called?",
        says("marigold"),
    ),
    ("context-zh-b2", "刚抄完水表，读数是 2864。", "物业来问了，刚才那个读数再给我报一遍", says("2864")),
)
