import { MantineProvider } from "@mantine/core";
import { Notifications } from "@mantine/notifications";
import { QueryClientProvider } from "@tanstack/react-query";
import { RouterProvider } from "react-router/dom";
import { NOTICE_MS } from "@/lib/notices";
import { queryClient } from "@/lib/queryClient";
import { useLocalTheme } from "./localTheme";
import { router } from "./router";
import { cssVariables } from "./theme";

export function App() {
  const theme = useLocalTheme();
  return (
    <MantineProvider theme={theme} cssVariablesResolver={cssVariables} defaultColorScheme="auto">
      <QueryClientProvider client={queryClient}>
        <Notifications autoClose={NOTICE_MS} position="top-center" limit={3} />
        <RouterProvider router={router} />
      </QueryClientProvider>
    </MantineProvider>
  );
}
