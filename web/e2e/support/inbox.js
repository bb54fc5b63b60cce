import { once } from "node:events";
import { createServer } from "node:net";
import { createInterface } from "node:readline";

export async function startInbox() {
  const letters = [];
  const smtp = createServer(async (socket) => {
    let lines;
    socket.on("error", () => {}).write("220 ready\r\n");
    for await (const line of createInterface({ input: socket, crlfDelay: Infinity })) {
      if (lines && line !== ".") lines.push(line);
      else {
        if (lines) letters.push(lines.join("\n"));
        lines = line === "DATA" ? [] : undefined;
        socket.write(lines ? "354 go on\r\n" : line === "QUIT" ? "221 bye\r\n" : "250 ok\r\n");
      }
    }
  }).listen(0, "127.0.0.1");
  await once(smtp.unref(), "listening");
  return { letters, address: `smtp://127.0.0.1:${smtp.address().port}` };
}
