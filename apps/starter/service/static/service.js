// All that the page knows of this service's routes.
import { events, json, request } from "./http.js";

export const title = "The shop";
export const suggestions = ["What does green tea cost?", "Order 2 packs of it."];  // The demo.

export const list = () => json("GET", "threads");
export const create = async (title) => (await json("POST", "threads", { title })).id;
export const read = (id) => json("GET", `threads/${id}`);
export const remove = (id) => request("DELETE", `threads/${id}`);
export const send = (id, text, signal) => events(`threads/${id}/messages`, { text }, signal);
export const decide = (id, answer, signal) => events(`threads/${id}/approval`, answer, signal);
export const resume = (id, signal) => events(`threads/${id}/resume`, undefined, signal);
export const memories = () => json("GET", "memories");
export const forget = (key) => request("DELETE", `memories/${key}`);
