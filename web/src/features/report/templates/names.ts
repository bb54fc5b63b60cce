import { i18n } from "@/lib/i18n";

/** A built-in template goes by a name in the panel's language. */
export const templateName = ({ name, built_in }: { name: string; built_in: string | null }): string =>
  built_in ? i18n.t(`templates.builtInName.${built_in}`, { defaultValue: name }) : name;
