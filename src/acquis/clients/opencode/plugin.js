// Acquis's plugin for OpenCode. `acquis install opencode` writes this file anew, and
// `acquis uninstall opencode` removes it.
//
// It hands each step of a session to the command below, and acts on the answer. If that command is
// gone, broken or slow, the agent goes on without it.

import { execFile } from "node:child_process"

const COMMAND = []

const PATIENCE_MS = 15_000
const PATIENCE_ONCE_SLOW_MS = 1_000
const LONGEST_RUN_MS = 60_000
const TOAST_MS = 15_000
const OWN_TOOL = /^acquis_(context|recall|report|remember)$/
const CHANGING_TOOL = /^(bash|edit|multiedit|write|apply_patch)$/
const IS_PLAIN_RUN = process.argv.slice(2).includes("run")

/** Runs the command. An answer that does not come is an empty one. */
class Hook {
  running = new Set()
  isSlow = false

  run(payload) {
    const started = Date.now()
    return new Promise((resolve) => {
      const options = { timeout: LONGEST_RUN_MS, killSignal: "SIGKILL", windowsHide: true }
      const child = execFile(COMMAND[0], COMMAND.slice(1), options, (error, stdout) => {
        this.running.delete(child)
        this.isSlow = Date.now() - started > PATIENCE_MS
        resolve(error ? "" : stdout)
      })
      this.running.add(child)
      child.stdin?.on("error", () => {}).end(JSON.stringify(payload))
    })
      .then((stdout) => JSON.parse(stdout) ?? {})
      .catch(() => ({}))
  }

  /** Work that is late goes on, so that what happened is still recorded. */
  waitFor(work) {
    return new Promise((resolve) => {
      const giveUp = () => {
        this.isSlow = true
        resolve({})
      }
      const timer = setTimeout(giveUp, this.isSlow ? PATIENCE_ONCE_SLOW_MS : PATIENCE_MS)
      work.then(resolve, () => resolve({})).finally(() => clearTimeout(timer))
    })
  }

  killAll() {
    for (const child of this.running) child.kill("SIGKILL")
  }
}

/** One of OpenCode's sessions. A subagent has its own, which to Acquis is a thread of the first. */
class Conversation {
  briefing = ""
  held = new Map() // by call: lessons that wait for its result
  started // settles when the briefing is there
  message // the latest from the person, or from a subagent's parent
  commandArguments // what the person typed after a slash command that is about to be sent
  mayBeAsked = true // for one more turn

  constructor(info, parent) {
    this.info = info
    this.session = parent?.session ?? info.id
    this.thread = parent ? info.id : ""
  }

  get origin() {
    return `${this.session}/${this.thread}`
  }
}

class Denial extends Error {}

function handlers(client, directory) {
  const hook = new Hook()
  const conversations = new Map()
  const ending = new Set() // OpenCode does not wait for what an event sets off
  let onScreen = []

  async function find(id) {
    if (!conversations.has(id)) {
      const { data: info } = await hook.waitFor(client.session.get({ path: { id } }))
      const found = new Conversation(info, info.parentID && (await find(info.parentID)))
      if (!conversations.has(id)) conversations.set(id, found)
    }
    return conversations.get(id)
  }

  async function run(conversation, step, fields = {}) {
    const { session, thread, info, message } = conversation
    const who = { session, thread, agent: message?.agent ?? info.agent, cwd: directory }
    const answer = await hook.run({ step, ...who, headless: IS_PLAIN_RUN, ...fields })
    if (answer.notice) tell(answer.notice)
    return answer
  }

  const ask = (...step) => hook.waitFor(run(...step))

  /** A toast takes the place of the last one, so it repeats what has not had its time. */
  function tell(notice) {
    if (IS_PLAIN_RUN) return void process.stderr.write(`${notice}\n`)
    const until = Date.now() + TOAST_MS
    onScreen = [...onScreen.filter((it) => it.until > Date.now()), { notice, until }]
    const message = onScreen.map((it) => it.notice).join("\n")
    client.tui.showToast({ body: { message, variant: "info", duration: TOAST_MS } }).catch(() => {})
  }

  function start(conversation, compacted = false) {
    const briefed = run(conversation, "start", { compacted }).then((answer) => {
      conversation.briefing = answer.context ?? ""
    })
    conversation.started = hook.waitFor(briefed)
  }

  /** A conversation that this process meets for the first time is new, or resumed. */
  async function join(id, message) {
    const conversation = await find(id)
    if (message) conversation.message = message
    if (!conversation.started) start(conversation)
    await conversation.started
    return conversation
  }

  async function stop(conversation) {
    const { message, mayBeAsked } = conversation
    // `opencode run` shuts down before another turn could begin.
    const last = IS_PLAIN_RUN || !mayBeAsked
    const { request } = await ask(conversation, "stop", { last })
    if (!request || conversation.message !== message) return // the person has gone on
    const parts = [{ type: "text", text: request, synthetic: true }]
    const { agent, model } = message
    conversation.mayBeAsked = false
    const body = { agent, model, variant: model?.variant, parts }
    await hook.waitFor(client.session.promptAsync({ path: { id: conversation.session }, body }))
  }

  return {
    async "command.execute.before"({ sessionID, arguments: typed }) {
      const conversation = await find(sessionID)
      conversation.commandArguments = typed ?? ""
    },

    async "chat.message"({ sessionID }, { message, parts }) {
      const conversation = await join(sessionID, message)
      const { commandArguments } = conversation
      conversation.commandArguments = undefined
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic)
      if (!typed.length) return
      conversation.mayBeAsked = true
      const { context } = await ask(conversation, "prompt", {
        text: commandArguments ?? typed.map((part) => part.text).join("\n"),
        files: parts.map((part) => part.url).filter((url) => url?.startsWith("file:")),
      })
      if (!context) return
      const id = `${parts.at(-1).id}0` // parts are read back in the order of their ids
      const text = context
      parts.push({ id, sessionID, messageID: message.id, type: "text", text, synthetic: true })
    },

    async "experimental.chat.system.transform"({ sessionID }, { system }) {
      if (!sessionID || system[0]?.startsWith("You are a title generator")) return
      const { briefing } = await join(sessionID)
      // Some models refuse a second system message.
      if (briefing) system.push([system.pop(), briefing].filter(Boolean).join("\n\n"))
    },

    async "tool.execute.before"({ tool, sessionID, callID }, { args }) {
      if (OWN_TOOL.test(tool)) {
        delete args.acquis_caller // the model has seen it in its earlier calls
        args.acquis_caller = (await join(sessionID)).origin
      } else if (CHANGING_TOOL.test(tool)) {
        const conversation = await join(sessionID)
        const { denial, context } = await ask(conversation, "before-tool", { tool, args })
        if (denial) throw new Denial(denial)
        conversation.held.set(callID, context)
      }
    },

    async "shell.env"({ sessionID }, { env }) {
      if (sessionID) env.ACQUIS_OPENCODE_CALLER = (await find(sessionID)).origin
    },

    async "tool.execute.after"({ tool, sessionID, callID, args }, result) {
      if (!CHANGING_TOOL.test(tool) && tool !== "read") return
      const conversation = await join(sessionID)
      const ended = tool === "bash" ? { output: result.output, exit: result.metadata?.exit } : {}
      const { context } = await ask(conversation, "after-tool", { tool, args, ...ended })
      const lessons = [conversation.held.get(callID), context].filter(Boolean)
      conversation.held.delete(callID)
      result.output = [result.output, ...lessons].join("\n\n")
    },

    async event({ event: { type, properties } }) {
      const conversation = conversations.get(properties?.sessionID)
      if (!conversation?.started) return
      if (type === "session.compacted") start(conversation, true)
      if (type === "session.error") conversation.mayBeAsked = false // an interruption is one too
      if (type === "session.idle" && !conversation.thread) {
        const stopping = stop(conversation)
        ending.add(stopping)
        await stopping.finally(() => ending.delete(stopping))
      }
    },

    async dispose() {
      await Promise.allSettled(ending)
      const sessions = [...conversations.values()].filter((it) => it.started && !it.thread)
      await Promise.all(sessions.map((conversation) => ask(conversation, "end")))
      hook.killAll()
    },
  }
}

export const Acquis = async ({ client, directory }) => {
  // With a copy for the person and one for the project, only the later, the project's, acts.
  const acting = (globalThis[Symbol.for("acquis.plugins")] ??= new Map())
  const own = handlers(client, directory)
  acting.set(directory, own)
  process.env.ACQUIS_OPENCODE_PLUGIN = "1" // so the MCP server believes `acquis_caller`

  const harmless = (handler) => async (input, output) => {
    try {
      if (acting.get(directory) === own) await handler(input, output)
    } catch (error) {
      if (error instanceof Denial) throw error
    }
  }
  return Object.fromEntries(Object.entries(own).map(([name, it]) => [name, harmless(it)]))
}
