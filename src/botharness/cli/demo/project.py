"""The folder that the team works on: a café's weekly report, with a real bug. It needs only a POSIX shell."""

import random
from datetime import date, timedelta
from pathlib import Path

BUG = "  amount = $3 * $4\n"
FIX = '  amount = ($5 == "refund" ? -1 : 1) * $3 * $4\n'

_REPORT = f"""\
#!/bin/sh
# Takings for each item, from a till export: sh report.sh sales.csv
export LC_ALL=C
awk -F, 'NR > 1 {{
{BUG}  takings[$2] += amount
  takings["Total"] += amount
}}
END {{ for (item in takings) printf "%s,%.2f\\n", item, takings[item] }}' "$@" | sort -t, -k2 -rn
"""

_TEST = """\
#!/bin/sh
failed=0
check() {
  got=$(printf 'date,item,quantity,price,kind\\n%b' "$2" | sh report.sh | grep '^Total,')
  if [ "$got" = "Total,$3" ]; then echo "ok    $1"; else echo "FAIL  $1: wanted $3, got ${got#*,}"; failed=1; fi
}
check "one sale" 'mon,Tea,2,3.00,sale\\n' 6.00
check "two items" 'mon,Tea,1,3.00,sale\\nmon,Bun,1,2.50,sale\\n' 5.50
check "a refund is taken off" 'mon,Tea,3,3.00,sale\\nmon,Tea,1,3.00,refund\\n' 6.00
exit $failed
"""

_PRICES = {"Flat white": 4.2, "Cardamom bun": 3.8, "Filter coffee": 3.0, "Lemon tart": 4.5}


def create(folder: Path) -> None:
    import pygit2

    folder.mkdir()
    git = pygit2.init_repository(folder, initial_head="main")
    for name, content in {"report.sh": _REPORT, "test.sh": _TEST, "sales.csv": _sales()}.items():
        (folder / name).write_text(content)
        git.index.add(name)
    git.index.write()
    author = pygit2.Signature("BotHarness", "demo@botharness.invalid")
    git.create_commit("HEAD", author, author, "Report the week's takings", git.index.write_tree(), [])


def _sales() -> str:
    chance, rows = random.Random(7), ["date,item,quantity,price,kind"]
    for back in range(7, 0, -1):
        day = date.today() - timedelta(days=back)
        for item, price in _PRICES.items():
            rows.append(f"{day},{item},{chance.randint(12, 60)},{price:.2f},sale")
            if chance.random() < 0.3:
                rows.append(f"{day},{item},{chance.randint(1, 4)},{price:.2f},refund")
    return "\n".join([*rows, ""])
