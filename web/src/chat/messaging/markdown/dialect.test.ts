import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import ReactMarkdown from "react-markdown";
import { expect, test } from "vitest";
import { dialect } from "./dialect";

const link = (url: string) => `<a href="${url}">${url}</a>`;

test.each([
  ["3~5 days, or 10~20", "3~5 days, or 10~20"],
  ["三~五天，十~二十天", "三~五天，十~二十天"],
  ["~~旧的。~~新的", "<del>旧的。</del>新的"],
  ["**注意：**这是**“重点”**吗", "<strong>注意：</strong>这是<strong>“重点”</strong>吗"],
  ["见https://a.io/x，或https://b.io。好", `见${link("https://a.io/x")}，或${link("https://b.io")}。好`],
  ["**https://a.io**，再**看**", `<strong>${link("https://a.io")}</strong>，再<strong>看</strong>`],
  ["官网：www.a.io，欢迎", '官网：<a href="http://www.a.io">www.a.io</a>，欢迎'],
  ["https://a.io/__init__.py", link("https://a.io/__init__.py")],
  ["`https://a.io，好`", "<code>https://a.io，好</code>"],
  ["[a](https://a.io/，)", '<a href="https://a.io/%EF%BC%8C">a</a>'],
])("%s keeps its words", (source, html) => {
  expect(renderToStaticMarkup(createElement(ReactMarkdown, { remarkPlugins: dialect }, source))).toBe(`<p>${html}</p>`);
});
