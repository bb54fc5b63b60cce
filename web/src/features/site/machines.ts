import { i18n } from "@/lib/i18n";

/** The kinds of machine, as a select's options. */
export const machineOptions = (machines: { slug: string; name: string }[]) =>
  machines.map(({ slug, name }) => ({ value: slug, label: i18n.t(`machine.${slug}`, { defaultValue: name }) }));
