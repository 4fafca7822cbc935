import { ChevronRight, FilePlus, FileSymlink, FileText } from "lucide-react";
import { useContext, useState } from "react";
import { FileMenu } from "../../chat/attachments/FileMenu";
import type { Bot } from "../../core/api/types";
import { useText } from "../../core/i18n/language";
import { Button, IconButton } from "../../core/ui/Button";
import { Loading } from "../../core/ui/Feedback";
import { text } from "./dialogText";
import { Editor } from "./Editor";
import { Panes } from "./Panes";
import { Reader } from "./Reader";
import { Unsaved } from "./unsaved";
import { useLive } from "./useLive";

const PAGE = 200;
const NEW_FILE = "";

export function Files({ bot, first }: { bot: Bot; first?: string }) {
  const t = useText(text);
  const { slug } = bot;
  const { guard } = useContext(Unsaved);
  const [chosen, setChosen] = useState(first);
  const choose = (path?: string) => path === chosen || guard(() => setChosen(path));
  const list = (
    <>
      <div className="inline memory-root">
        <span className="grow truncate hint" title={bot.memoryDir}>
          {bot.memoryDir}
        </span>
        <IconButton icon={FilePlus} label={t.newFile} onClick={() => choose(NEW_FILE)} />
        <FileMenu target={{ kind: "memory", slug }} name={t.title(bot.displayName)} />
      </div>
      <Folder slug={slug} prefix="" chosen={chosen} choose={choose} />
    </>
  );
  return (
    <Panes list={list} prompt={t.pickFile} onBack={() => choose()}>
      {chosen === NEW_FILE ? (
        <Editor slug={slug} onSaved={setChosen} onCancel={() => setChosen(undefined)} />
      ) : (
        chosen && <Reader key={chosen} slug={slug} path={chosen} onMoved={setChosen} />
      )}
    </Panes>
  );
}

interface FolderProps {
  slug: string;
  /** Empty, or ending in a slash. */
  prefix: string;
  chosen?: string;
  choose(path: string): void;
}

function Folder(props: FolderProps) {
  const t = useText(text);
  const { slug, prefix, chosen, choose } = props;
  const [limit, setLimit] = useState(PAGE);
  const { data, error, refetch } = useLive("memoryFolder", { slug, path: prefix, limit });
  if (!data || error) return <Loading error={error} retry={refetch} />;
  return (
    <ul className="list memory-tree">
      {data.total === 0 && <li className="hint">{t.emptyFolder}</li>}
      {data.entries.map(({ name, kind }) => (
        <li key={name}>
          {kind === "folder" ? (
            <Subfolder {...props} name={name} />
          ) : (
            <button type="button" aria-current={chosen === prefix + name} onClick={() => choose(prefix + name)}>
              {kind === "link" ? <FileSymlink /> : <FileText />}
              <span className="truncate">{name}</span>
            </button>
          )}
        </li>
      ))}
      {data.total > limit && (
        <li>
          <Button small variant="quiet" onClick={() => setLimit(limit + PAGE)}>
            {t.more}
          </Button>
        </li>
      )}
    </ul>
  );
}

function Subfolder({ name, ...props }: FolderProps & { name: string }) {
  const prefix = `${props.prefix}${name}/`;
  const [toggled, setToggled] = useState<boolean>();
  const open = toggled ?? props.chosen?.startsWith(prefix) ?? false;
  return (
    <>
      <button type="button" aria-expanded={open} onClick={() => setToggled(!open)}>
        <ChevronRight />
        <span className="truncate">{name}</span>
      </button>
      {open && <Folder {...props} prefix={prefix} />}
    </>
  );
}
