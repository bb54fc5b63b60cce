import { Button, Group, Radio, Stack, Textarea } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { api, body } from "@/lib/api/client";
import { noticeSuccess } from "@/lib/notices";
import { Notice } from "@/ui/Notice";
import { Window } from "@/ui/Window";

const RATINGS = ["1", "2", "3", "4", "5"];

export function FeedbackForm({ onClose }: { onClose: () => void }) {
  const { t } = useTranslation();
  const client = useQueryClient();
  const form = useForm({ initialValues: { rating: "", message: "" } });
  const send = useMutation({
    mutationFn: ({ rating, message }: typeof form.values) =>
      api.POST("/api/v1/user_feedback/", { body: { rating: Number(rating), message } }),
    onSuccess() {
      void client.invalidateQueries({ queryKey: ["feedback"] });
      noticeSuccess(t("feedback.thanks"));
      onClose();
    },
  });
  return (
    <Window title={t("feedback.give")} size={520} onClose={onClose}>
      <form onSubmit={form.onSubmit((values) => send.mutate(values))}>
        <Stack>
          <Radio.Group label={t("feedback.rating")} description={t("feedback.scale")} {...form.getInputProps("rating")}>
            <Group gap="xl" my={8}>
              {RATINGS.map((rating) => (
                <Radio key={rating} value={rating} label={rating} required />
              ))}
            </Group>
          </Radio.Group>
          <Textarea
            label={t("feedback.message")}
            description={t("feedback.messageHint")}
            autosize
            minRows={4}
            maxRows={14}
            {...form.getInputProps("message")}
          />
          <Button type="submit" ml="auto" loading={send.isPending}>
            {t("ticket.send")}
          </Button>
        </Stack>
      </form>
    </Window>
  );
}

/** Asks for feedback when that is due. It is a line on the home page, so that it never interrupts a review. */
export function FeedbackPrompt() {
  const { t } = useTranslation();
  const [writing, setWriting] = useState(false);
  const prompt = useQuery({
    queryKey: ["feedback", "prompt"],
    queryFn: () => body(api.GET("/api/v1/user_feedback/")),
    staleTime: 3_600_000,
  });
  const defer = useMutation({
    mutationFn: (how: "close" | "dismiss") => api.POST(`/api/v1/user_feedback/${how}/`),
    onSuccess: () => prompt.refetch(),
  });
  if (!prompt.data?.due) return null;
  const actions = (
    <Group gap="xs">
      <Button size="xs" variant="default" onClick={() => defer.mutate("dismiss")}>
        {t("feedback.dismiss")}
      </Button>
      <Button size="xs" variant="default" onClick={() => defer.mutate("close")}>
        {t("feedback.later")}
      </Button>
      <Button size="xs" onClick={() => setWriting(true)}>
        {t("feedback.give")}
      </Button>
    </Group>
  );
  return (
    <>
      <Notice tone="accent" action={actions}>
        {t("feedback.ask")}
      </Notice>
      {writing && <FeedbackForm onClose={() => setWriting(false)} />}
    </>
  );
}
