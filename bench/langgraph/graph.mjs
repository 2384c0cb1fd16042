// node graph.mjs sequence|map COUNT DATABASE runs that many checkpointed nodes,
// and prints how many ran and how many milliseconds the run alone took.
import { Annotation, END, START, Send, StateGraph } from "@langchain/langgraph";
import { SqliteSaver } from "@langchain/langgraph-checkpoint-sqlite";

const [shape, countText, database] = process.argv.slice(2);
const count = Number(countText);

/** @type {(a: number, b: number) => number} */
const sum = (a, b) => a + b;
const State = Annotation.Root({ done: Annotation({ reducer: sum, default: () => 0 }) });
const graph = new StateGraph(State).addNode("step", () => ({ done: 1 }));
if (shape === "sequence") {
  graph.addEdge(START, "step").addConditionalEdges("step", (state) => (state.done < count ? "step" : END));
} else {
  graph.addConditionalEdges(START, () => Array.from({ length: count }, (_, item) => new Send("step", { item }))).addEdge("step", END);
}
const app = graph.compile({ checkpointer: SqliteSaver.fromConnString(database) });

const began = performance.now();
const { done } = await app.invoke({}, { configurable: { thread_id: String(process.pid) }, recursionLimit: count + 10, durability: "sync" });
console.log(done, performance.now() - began);
