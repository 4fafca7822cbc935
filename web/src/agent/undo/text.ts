import { defineText } from "../../core/i18n/language";

const files = (count: number) => (count === 1 ? "1 file" : `${count} files`);

export const text = defineText(
  {
    changed: (name: string, count: number) => `${name} changed ${files(count)}`,
    undo: "Undo",
    redo: "Redo",
    undoFile: "Undo this file",
    redoFile: "Redo this file",
    undone: "Undone",
    notKept: (count: number) => `${count} cannot be undone: no copy was kept`,
    uncertain: "This may include edits that you or another Session made at the same time.",
    more: (count: number) => `And ${count} more.`,
    status: { added: "added", modified: "modified", deleted: "deleted" },
    left: {
      "changed-since": "Left alone, because it was changed since:",
      "not-kept": "Left alone, because no copy was kept:",
      "only-copy": "Left alone, because it holds what could not be put back:",
      failed: "Could not be written:",
      "git-setting": "Kept as *.unapproved, because it would tell Git what to run:",
      "saved-meanwhile": "Left alone, because you may have saved it during the command:",
      "moved-in": "Left alone, because it was moved in and may be the only copy:",
    },
    doubts: {
      "saved-meanwhile": "You may have saved this during the command, so it is undone only from here.",
      "moved-in": "This was moved in and may be the only copy, so it is undone only from here.",
    },
    problems: {
      binary: "It is not text.",
      "too-large": "It is too large to show.",
      "not-kept": "No copy was kept.",
      repository: "A Git repository, with all of its history.",
    },
  },
  {
    changed: (name, count) => `${name} 更改了 ${count} 个文件`,
    undo: "撤销",
    redo: "重做",
    undoFile: "撤销此文件",
    redoFile: "重做此文件",
    undone: "已撤销",
    notKept: (count) => `${count} 个无法撤销：没有保留副本`,
    uncertain: "其中可能包含你或其他会话同时做的修改。",
    more: (count) => `另有 ${count} 个。`,
    status: { added: "新增", modified: "修改", deleted: "删除" },
    left: {
      "changed-since": "之后又被修改，未改动：",
      "not-kept": "没有保留副本，未改动：",
      "only-copy": "其中是无法还原的内容，未改动：",
      failed: "无法写入：",
      "git-setting": "它会让 Git 运行程序，已另存为 *.unapproved：",
      "saved-meanwhile": "可能是你在命令运行期间保存的，未改动：",
      "moved-in": "是从别处移入的，可能是唯一的一份，未改动：",
    },
    doubts: {
      "saved-meanwhile": "这可能是你在命令运行期间保存的，因此只能在这里撤销。",
      "moved-in": "这是从别处移入的，可能是唯一的一份，因此只能在这里撤销。",
    },
    problems: {
      binary: "这不是文本文件。",
      "too-large": "文件过大，无法显示。",
      "not-kept": "没有保留副本。",
      repository: "这是一个 Git 仓库，包含其全部历史。",
    },
  },
);
