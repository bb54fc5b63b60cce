import { Anchor } from "@mantine/core";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { useTranslation } from "react-i18next";
import classes from "./Contents.module.css";

/** A long page's cards, with a list of their titles beside them where there is room. */
export function Contents({ children }: { children: ReactNode }) {
  const { t } = useTranslation();
  const cards = useRef<HTMLDivElement>(null);
  const [headings, setHeadings] = useState<{ element: Element; text: string }[]>([]);
  useEffect(() => {
    const box = cards.current;
    if (!box) return;
    const read = () =>
      setHeadings([...box.querySelectorAll("h2")].map((element) => ({ element, text: element.textContent })));
    const observer = new MutationObserver(read); // cards load by themselves
    observer.observe(box, { childList: true, characterData: true, subtree: true });
    read();
    return () => observer.disconnect();
  }, []);
  return (
    <div className={classes.frame}>
      <nav className={classes.list} aria-label={t("shell.contents")}>
        {headings.map(({ element, text }) => (
          <Anchor
            key={text}
            component="button"
            c="dimmed"
            ta="left"
            onClick={() => element.closest("section")?.scrollIntoView()}
          >
            {text}
          </Anchor>
        ))}
      </nav>
      <div ref={cards} className={classes.cards}>
        {children}
      </div>
    </div>
  );
}
