import type { Bot } from "../../core/api/types";

export const isClosed = ({ standing }: Bot) => standing === "archived" || standing === "cold";
