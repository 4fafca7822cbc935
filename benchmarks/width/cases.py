"""What a call needs beyond the samples, and why some are not timed.

Each required parameter takes the sample of its name, or else the first of its choices. A case gives other arguments,
or a function of the samples that does. A name followed by a comma and a remark is a further case of the same call.
"""

from benchmarks.width.samples import PICTURE
from benchmarks.width.words import LATIN
from botharness.testing import wait_for

_OWN_BENCHMARK = "Its time is {}'s and not the Profile's; `benchmarks.{}` has it"
NOT_TIMED = {
    "browser_* browserGo browserTab browserLaunchSet": _OWN_BENCHMARK.format("Chromium", "browser"),
    "computer_* computerStart computerCheck": _OWN_BENCHMARK.format("the desktop", "computer"),
    "marketplace[OLGARPI]* catalog?*": _OWN_BENCHMARK.format("the catalog", "marketplace"),
    "workerServerSet worker": _OWN_BENCHMARK.format("Temporal", "workers"),
    "web_fetch web_search webSearchSet memory_sync createFromGit": "Needs a server outside this machine",
    "mail_* mailSendResolve mailAccountSave mailWatchRemove accountEnable accountRemove": "Needs a mail server",
    "calendar_* calendarAccountSave": "Needs a calendar server",
    "mcpServerSign* modelSignIn sign-in": "Needs an authorization server",
    "fileOpen service?*": "Would change this machine's desktop or services",
    "pushSubscribe pushUnsubscribe pushSkip": "Needs a signed-in browser and its push service",
    "secret?set": "Reads the value from a terminal; `secretSet` takes the same path",
    "browserLend": "Needs the extension, in a person's browser",
    "recallSet": _OWN_BENCHMARK.format("the model", "recall"),
    "serve": "Timed as the start",
    "demo": "Has a Profile of its own",
    "chat": "Needs a terminal; `send --wait` takes the same path",
    "plugin?allow plugin?deny pluginDetailsSet": "Needs an installed plugin",
    "chat-app?*": "Each is a call or two of the `im` methods",
    "streamFollow": "Needs an open stream; each page's time includes it",
    "botReadinessConfirm": "Needs a restored Profile",
    "imSendResolve toolApprovalStop": "Needs a call that is caught midway",
    "group_join_decide": "Needs a second scripted Bot; `channelGroupJoinDecide` runs the same command",
    "propose_model": "Needs a second model; `modelPlanSet` makes the same change",
}
#: These read or rewrite the whole database, so they are left to `--slow`.
SLOW = (
    "backup export",
    "backup restore",
    "backupExport",
    "backupDiscard",
    "channelPurgePreview",
    "channelPurgeConfirm",
    "channelDeletionConfirm",
    "deletionConfirm",
)
#: These take seconds, or can be done only once. They come last, in this order.
ONCE = (
    "doctor",
    "share export, with history",
    "share channel",
    "channelMarkAllRead",
    "channelDeletionPreview",
    "deletionPreview",
    *SLOW,
)
IN_ASSIGNMENT = ("report_to_orchestrator", "run_subagent")


def spare(s):
    return {"slug": s.spare}


def spare_after(method):
    return lambda s: s.after(method, slug=s.spare) | spare(s)


def confirmed(s, preview, **arguments):
    wire = {name.replace("_i", "I"): value for name, value in arguments.items()}
    return arguments | {"token": s.call(preview, **wire)["token"]}


def checkpoints(s):
    s.note(f"{s.name}.md")
    found = wait_for(lambda: s.call("memoryRecoveryHistory", slug=s.slug)["checkpoints"])
    return {"checkpoint_id": found[-1]["id"], "expected_current_id": found[0]["id"]}


def saved_rule(s):
    card = s.approval
    s.call("toolApprovalDecide", channelId=s.dm, messageId=card["message_id"], outcome="allowed-always-exact")
    return {"rule_id": s.latest("approval_rules")}


def paused_goal(s):
    s.call("goalPause", slug=s.slug, goalId=(goal_id := s.goal_id))
    return {"goal_id": goal_id}


def seen_image(s):
    file = s.attached
    s.stage.use("channel_read_image", {"message_id": file["message_id"], "attachment_id": file["file_id"]})
    sql = "SELECT max(seq) FROM session_events WHERE session_id = ? AND event -> 'images' IS NOT NULL"
    return {"session_id": s.orchestrator, "seq": s.one(sql, s.orchestrator)}


def slack(s):
    return {"credentials": s.office.fake.credentials}


def with_member(s):
    s.call("teamSettingsSet", autoAcceptInvites=True)
    s.tool("group_invite_bot", channel_id=(channel_id := s.own_group), bot_id=s.bot_id)
    return {"channel_id": channel_id}


def heard(s):
    return {"source_event_id": s.heard}


def new_session(s):
    return {"session_id": s.new_session}


def new_group(s):
    return {"channel_id": s.new_group}


SECRET = {"name": "MENU_TOKEN", "value": "made-up-for-a-benchmark", "sites": []}
QUESTION = {"questions": [{"question": "Tea?"}]}
METHODS = {
    "update": {"patch": {"description": "Keeps the books."}},
    "workLimitSet": {"requests": 100_000},
    "pause": spare_after("resume"),
    "resume": spare_after("pause"),
    "archive": lambda s: {"slug": s.new_bot},
    "activate": spare_after("archive"),
    "list, by a word": {"query": "atlas"},
    "channelSend, to a DM": lambda s: {"channel_id": s.dm, "body": "Reply."},
    "channelTimeline, around an old message": lambda s: {"around": s.message_id},
    "fileTarget": lambda s: {"target": {"kind": "memory", "slug": s.slug}},
    "channelGroupWakeSet": {"mode": "mentions"},
    "botSourcePolicySet": {"source_class": "group-ordinary", "wake": "mentions"},
    "channelRename": new_group,
    "channelAvatarSet": {"data_url": f"data:image/png;base64,{PICTURE}"},
    "channelGroupInvite": lambda s: new_group(s) | spare(s),
    "channelGroupInviteCancel": lambda s: dict(zip(("channel_id", "invite_id"), s.request("invite"), strict=True)),
    "channelGroupJoinDecide": lambda s: dict(zip(("channel_id", "request_id"), s.request("join"), strict=True)),
    "channelGroupMemberRemove": new_group,
    "channelGroupDelete": new_group,
    "rosterBatch": {"action": "move"},
    "rosterSort": {"mode": "recent"},
    "hiddenSet": {"hidden": []},
    "topReorder": lambda s: {"order": s.call("rosterGet").get("topOrder", [])},
    "sectionReorder": lambda s: {"order": [each["id"] for each in s.call("rosterGet")["sections"]]},
    "assignmentStop": new_session,
    "grantCreate": lambda s: {"path": s.new_folder},
    "assignmentAccessSet": {"mode": "workspace-write"},
    "folders": lambda s: {"path": str(s.folder)},
    "decisionStatus": lambda s: s.approval,
    "toolApprovalDecide": lambda s: s.approval | {"outcome": "allowed-once"},
    "userQuestionAnswer": lambda s: (
        s.card("ask_user_question", **QUESTION) | {"answer": {"answers": [{"id": "q1", "custom": "Yes."}]}}
    ),
    "grantRequestResolve": lambda s: s.card("request_workspace_grant", reason=s.name),
    "decisionReply": lambda s: s.approval | {"reply": "allow"},
    "toolApprovalRuleRevoke": saved_rule,
    "commandRun": {"text": "/status"},
    "siteAllow": {"site": "menu.invalid"},
    "siteRevoke": lambda s: (s.call("siteAllow", slug=s.slug, site="menu.invalid"), {"site": "menu.invalid"})[1],
    "secretSet": SECRET,
    "secretDelete": lambda s: (s.call("secretSet", slug=s.slug, **SECRET), {"name": SECRET["name"]})[1],
    "secretRequestDecline": lambda s: s.card("secret_request", name="TIDES", sites=[], reason=s.name),
    "serverStop": lambda s: (
        s.tool("job_start", command="sleep 600", port=8123),
        {"job_id": s.call("servers", slug=s.slug)["servers"][0]["jobId"]},
    )[1],
    "memorySave": lambda s: {"path": f"{s.name}.md"},
    "memoryRename": lambda s: {"path": s.note(f"{s.name}.md"), "new_path": f"{s.name}.txt"},
    "memoryDelete": lambda s: {"path": s.note(f"{s.name}.md")},
    "memoryDiff": lambda s: {"path": s.note(f"{s.name}.md")},
    "memoryRestore": checkpoints,
    "folderChangeDiff": lambda s: s.changed_file(),
    "folderChangeUndo": lambda s: {"change_id": s.change_id},
    "skillText": lambda s: {"name": s.skill},
    "search, two words": lambda s: {"query": s.words(2)},
    "search, a common word and one that is nowhere": {"query": f"nowhere0 {LATIN[0]}"},
    "search, two middling words": {"query": f"{LATIN[2000]} {LATIN[3000]}"},
    "search, half a word": {"query": max(LATIN[:9], key=len)[:4]},
    "search, in one Channel": lambda s: {"query": s.words(1), "channel_id": s.dm},
    "webhookRevoke": lambda s: s.after("webhookCreate", slug=s.slug),
    "goalResume": paused_goal,
    "sessionArchive": new_session,
    "sessionRestore": lambda s: {"session_id": s.archived_session},
    "sessionDelete": new_session,
    "sessionToolPolicySet": {"tool": "session_delete", "policy": "preapproved"},
    "webPrivateHostsSet": {"hosts": []},
    **dict.fromkeys(
        ("mcpServerTest", "mcpServerRemove", "mcpServerEnable", "mcpServerTrust"), lambda s: {"name": s.server}
    ),
    "handAccessSet": spare,
    "handPause": spare,
    "handResume": spare,
    "browserStop": {"profile": "default"},
    "computerTargetSet": {"target": "private"},
    "imBind": slack,
    "imResume": lambda s: s.after("imPause", identityId=s.identity_id),
    "imChatsRefresh": lambda s: s.target_id and {},
    "imGrantCreate": lambda s: s.after("imGrantRevoke", grantId=s.target_id) | {"chat_id": s.office.fake.group},
    "imGrantSet": lambda s: {"grant_id": s.target_id, "access": "trusted"},
    "imGrantHistory": lambda s: {"grant_id": s.target_id},
    "imGrantRevoke": lambda s: {"grant_id": s.target_id},
    "imDefaultsSet": {"choices": {}},
    "imMessage": lambda s: {"message_id": s.heard},
    "sessions, all of them": {"range": "all"},
    "sessionDetail, of an Orchestrator": lambda s: {"session_id": s.orchestrator},
    "sessionEvents, of an Orchestrator": lambda s: {"session_id": s.orchestrator},
    "sessionImage": seen_image,
    **{f"botInbox, {view}": {"view": view} for view in ("pending", "not-notified")},
    **{f"humanAttention, {view}": {"view": view} for view in ("mentions", "unread", "handled")},
    "humanAttention, handled for one Bot": lambda s: {"view": "handled"} | spare(s),
    **{
        f"humanAttention, {view} of one Channel, oldest first": lambda s, view=view: (
            {"view": view, "channel_id": s.channel_id, "order": "oldest"}
        )
        for view in ("mentions", "unread", "handled")
    },
    "humanAttentionDismiss": lambda s: {"item_id": f"unread:{s.message_id}"},
    **dict.fromkeys(("modelList", "modelTest"), lambda s: {"base_url": s.base_url}),
    **dict.fromkeys(("modelSet", "modelKeySet"), lambda s: {"base_url": s.base_url, "api_key": s.stage.model.API_KEY}),
    "modelKeyRemove": lambda s: {"base_url": s.base_url},
    "modelPresetUpdate": {"expected_revision": 1},
    "modelPresetApply": spare,
    "modelPlanSet": lambda s: {"slug": s.new_bot, "expected_revision": 0},
    "modelPlanClear": spare,
    "profileUsage, half a year": {"days": 182},
    "backupDiscard": lambda s: wait_for(lambda: s.call("backupStatus")["job"].get("summary"), seconds=600) and {},
    "deletionConfirm": lambda s: confirmed(s, "deletionPreview", slug=s.slug),
    "channelDeletionConfirm": lambda s: confirmed(s, "channelDeletionPreview", channel_id=s.channel_id),
    "channelPurgePreview": lambda s: {"message_ids": [s.message_id], "erase": ["a secret"]},
    "channelPurgeConfirm": lambda s: confirmed(
        s, "channelPurgePreview", channel_id=s.channel_id, message_ids=[s.message_id], erase=["a secret"]
    ),
    "importPreview": lambda s: {"peer": "nanobot", "folder": s.peer_folder},
    "importAgent": lambda s: {
        "peer": "nanobot",
        "folder": s.peer_folder,
        "agent": s.call("importPreview", peer="nanobot", folder=s.peer_folder)["agents"][0]["id"],
        "again": True,
    },
}
TOOLS = {
    "undo_changes": lambda s: s.change_id and {},
    "channel_read_image": lambda s: {"message_id": s.attached["message_id"], "attachment_id": s.attached["file_id"]},
    "channel_attachment_open": lambda s: s.attached,
    "channel_attachment_save": lambda s: s.attached | {"destination_path": f"{s.name}.png"},
    "channel_attachment_import": lambda s: {"file_path": s.note()},
    "sleep": {},
    "group_attention_set": {"mode": "mentions"},
    "source_attention_set": {"wake": "conditional"},
    "group_invite_bot": lambda s: {"channel_id": s.own_group},
    "group_invite_respond": lambda s: {"invite_id": s.request("invite")[1]},
    "group_join_request": lambda s: {
        "channel_id": s.mention(s.call("channelCreate", name=s.name, members=[s.bot_id])["channel"]["id"])
    },
    "group_rename": lambda s: {"channel_id": s.own_group},
    "group_remove_member": with_member,
    "group_leave": new_group,
    "stop_assignment": new_session,
    "ask_user_question": QUESTION,
    "secret_request": {"name": "TIDES", "sites": []},
    "write": {"path": "note.md"},
    "edit": lambda s: {"path": s.note(), "old": "Boil", "new": "Steep"},
    "grep": {"pattern": "tea"},
    "skill_read": lambda s: {"name": s.skill},
    "recall, three words": lambda s: {"query": s.words(3)},
    "channel_read": lambda s: {"channel_id": s.channel_id},
    "channel_read, by text": lambda s: {"channel_id": s.channel_id, "text": s.words(2)},
    "channel_read, by an author who is silent": lambda s: {"channel_id": s.channel_id, "author_bot_id": s.spare},
    "channel_read, before a date": lambda s: {"channel_id": s.channel_id, "until": "2020-01-01T00:00:00Z"},
    **dict.fromkeys(("bot_schedule_create", "bot_schedule_watch"), {"every_minutes": 600}),  # noqa: RUF024
    "bot_schedule_update": {"enabled": False},
    "goal_update": {"progress": "Halfway."},
    "todo_write": {"items": [{"text": "Make tea."}]},
    "session_archive": new_session,
    "session_restore": lambda s: {"session_id": s.archived_session},
    "session_delete": new_session,
    "mcp_call": {"tool": "pid"},
    **dict.fromkeys(("bridge_read", "bridge_context", "bridge_reply", "bridge_share", "bridge_thread_follow"), heard),
    "bridge_reply_file": lambda s: heard(s) | {"file_id": s.attached["file_id"]},
    "bridge_attachment_save": lambda s: heard(s) | {"name": "tea.txt"},
    "tool_help": {"query": "schedule"},
    "set_reminder": lambda s: s.without_schedules() or {"when": "in 10 hours"},
    "add_to_memory": lambda s: {"fact": s.name},
    "about_human_note": {"fact": "Lives in Lyon"},
    "manual": {"query": "grant a folder"},
    "propose_setting": {"setting": "description", "value": "Keeps the diary."},
    "propose_bot": {"persona": "Keeps the books."},
    "report_to_orchestrator": {"state": "progress"},
}


def exported(s):
    s.command_line("share", "export", s.bot_id, path := s.new_path.with_suffix(".zip"), "--yes")
    return {"file": path}


#: A list is further words of the command.
COMMANDS = {
    "send": lambda s: ["--bot", s.slug, "Hello"],
    "send, and wait": lambda s: ["--bot", s.slug, "--wait", "Reply."],
    "diagnostics": lambda s: [s.new_path],
    "backup export": lambda s: {"file": s.folder / "all.botharness-backup"},
    "backup restore": lambda s: [s.folder / "all.botharness-backup", "--home", s.new_path],
    "share export": lambda s: [s.slug, s.new_path.with_suffix(".zip"), "--yes"],
    "share export, with history": lambda s: [s.slug, s.new_path.with_suffix(".zip"), "--yes", "--history"],
    "share import": exported,
    "share channel": lambda s: [s.channel_id, s.new_path],
    "import": lambda s: ["nanobot", s.peer_folder, "--again", "--yes"],
    **{f"bot {verb}": lambda s: {"bot": s.spare} for verb in ("pause", "resume", "activate")},
    "bot archive": lambda s: {"bot": s.new_bot},
    "site allow": {"host": "menu.invalid"},
    "site revoke": lambda s: s.after("siteAllow", slug=s.slug, site="menu.invalid") | {"host": "menu.invalid"},
    "secret delete": lambda s: (s.call("secretSet", slug=s.slug, **SECRET), {"name": SECRET["name"]})[1],
    "grant add": lambda s: {"folder": s.new_folder},
    "change show": lambda s: {"id": s.change_id},
    "change undo": lambda s: [s.slug, s.change_id],
    "change redo": lambda s: {"id": s.change_id},
    "grant revoke": lambda s: {"id": s.grant_id},
    "schedule add": lambda s: [s.slug, s.title, s.prompt, "--every", "600"],
    **{f"approval {verb}": lambda s: [s.approval["message_id"]] for verb in ("show", "allow", "reject")},
    **{f"assignment {verb}": lambda s: {"id": s.session_id} for verb in ("show", "steer")},
    "assignment stop": lambda s: {"id": s.new_session},
    "call": ["hostStatus"],
    "completion": ["bash"],
}
