import { useText } from "../../../core/i18n/language";
import { Boundary } from "../../../core/ui/Boundary";
import { CopyButton } from "../../../core/ui/CopyButton";
import { lazy } from "../../../core/ui/lazy";
import { text } from "../text";

const LONGEST_HIGHLIGHTED = 20_000;

const Highlighted = lazy(
  () => import("./Highlighted"),
  ({ source }) => source,
);

export function CodeBlock({ source, language }: { source: string; language?: string }) {
  const t = useText(text);
  return (
    <div className="code-block">
      <div className="inline">
        <span className="grow truncate hint">{language}</span>
        <CopyButton value={source} label={t.copyCode} />
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: long lines must scroll by keyboard too */}
      <pre tabIndex={0}>
        <code>
          {language && source.length <= LONGEST_HIGHLIGHTED ? (
            <Boundary fallback={source}>
              <Highlighted source={source} language={language} />
            </Boundary>
          ) : (
            source
          )}
        </code>
      </pre>
    </div>
  );
}
