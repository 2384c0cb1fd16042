// Tells the Roost tab what opencode is doing. Roost rewrites this file;
// `roostctl agent uninstall opencode` removes it.
import { spawn } from "node:child_process";

// Not the whole bus: text deltas would start hundreds of processes.
const FORWARDED = new Set([
  "session.created",
  "chat.message",
  "session.status",
  "permission.asked",
  "permission.replied",
  "question.asked",
  "question.replied",
  "session.idle",
  "session.error",
]);
const HOOK_PATIENCE_MS = 3000;
const DISPOSE_PATIENCE_MS = 2000;

/** Runs the hook once, and resolves however that ends. */
function runHook(hook, payload) {
  return new Promise((resolve) => {
    const child = spawn(hook, ["agent-hook", "opencode"], { stdio: ["pipe", "ignore", "ignore"] });
    const timer = setTimeout(() => child.kill("SIGKILL"), HOOK_PATIENCE_MS);
    const done = () => {
      clearTimeout(timer);
      resolve();
    };
    child.on("error", done).on("exit", done);
    child.stdin.on("error", () => {}).end(JSON.stringify(payload));
  }).catch(() => {});
}

export const RoostAgentState = async () => {
  const { ROOST_AGENT_HOOK: hook, ROOST_TAB_ID: tab, ROOST_SOCKET: socket } = process.env;
  if (!hook || !tab || !socket) return {};

  let root;
  let queue = Promise.resolve();
  const forward = (name, properties) => {
    // A resumed conversation is never created, so it is known only by its events.
    const payload = { ...properties, hook_event_name: name, session_id: root ?? properties.sessionID };
    queue = queue.then(() => runHook(hook, payload));
  };

  return {
    event: async ({ event }) => {
      if (!FORWARDED.has(event?.type)) return;
      const properties = event.properties ?? {};
      if (event.type === "session.created") {
        const parent = properties.parentID ?? properties.info?.parentID;
        root = parent ? (root ?? parent) : (properties.sessionID ?? properties.info?.id);
      }
      forward(event.type, properties);
    },
    dispose: async () => {
      forward("dispose", {});
      let timer;
      await Promise.race([queue, new Promise((resolve) => (timer = setTimeout(resolve, DISPOSE_PATIENCE_MS)))]);
      clearTimeout(timer);
    },
  };
};
