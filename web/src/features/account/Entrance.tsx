import { Button, Center, Stack, Text, Title } from "@mantine/core";
import type { UseMutationResult } from "@tanstack/react-query";
import type { ComponentProps, ReactNode } from "react";
import { PolicyLinks } from "@/features/policy/PolicyLinks";
import { errorText } from "@/lib/i18n";
import { Card } from "@/ui/Card";
import { Logo } from "@/ui/Logo";
import { Notice } from "@/ui/Notice";
import { LanguageSwitch } from "./LanguageSwitch";

interface Props {
  title: string;
  hint?: string;
  /** A way out, below the card. */
  after?: ReactNode;
  children: ReactNode;
}

/** The frame of the pages before sign-in. */
export function Entrance({ title, hint, after, children }: Props) {
  return (
    <Center component="main" mih="100dvh" p="md">
      <Stack w={400} maw="100%" gap="lg" mb={60}>
        <Stack align="center" gap={4} ta="center" mb="xs">
          <Logo size={44} />
          <Title mt="sm">{title}</Title>
          {hint && <Text c="dimmed">{hint}</Text>}
        </Stack>
        <Card>
          <Stack>{children}</Stack>
        </Card>
        {after}
        <LanguageSwitch />
        <PolicyLinks />
      </Stack>
    </Center>
  );
}

interface FormProps {
  /** The mutation that the form starts, which must show its own errors. */
  of: Pick<UseMutationResult, "error" | "isPending">;
  submit: string;
  disabled?: boolean;
  onSubmit: ComponentProps<"form">["onSubmit"];
  children: ReactNode;
}

/** A column of fields between their refusal and one button. */
export function ShortForm({ of, submit, disabled, onSubmit, children }: FormProps) {
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit?.(event);
      }}
    >
      <Stack>
        {of.error && <Notice tone="danger">{errorText(of.error)}</Notice>}
        {children}
        <Button type="submit" mt={4} loading={of.isPending} disabled={disabled}>
          {submit}
        </Button>
      </Stack>
    </form>
  );
}
