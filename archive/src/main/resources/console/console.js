// What the server cannot do: clocks that tick, confirmations, and the state of the connection. Every page can be read without this file.
"use strict";

const UNITS = [["day", 86400], ["hour", 3600], ["minute", 60]];
const MAX_RELATIVE_SECONDS = 14 * 86400;
const relative = new Intl.RelativeTimeFormat("en", { numeric: "always" });

function secondsSince(time) {
  return Math.max(0, Math.round((Date.now() - Date.parse(time)) / 1000));
}

function ago(time) {
  const seconds = secondsSince(time);
  if (seconds > MAX_RELATIVE_SECONDS) return new Date(time).toLocaleDateString("en-GB", { dateStyle: "medium" });
  const unit = UNITS.find(([, length]) => seconds >= length);
  return unit ? relative.format(-Math.floor(seconds / unit[1]), unit[0]) : "just now";
}

function elapsed(time) {
  const seconds = secondsSince(time);
  if (seconds < 60) return `${seconds} s`;
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes} min ${seconds % 60} s` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

function show(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

function tick() {
  document.querySelectorAll("time[data-relative]").forEach(time => show(time, ago(time.dateTime)));
  document.querySelectorAll("[data-since]").forEach(clock => show(clock, elapsed(clock.dataset.since)));
}

// A log that is being followed stays at its end, unless the reader has scrolled away from there.
const isAtEnd = log => log.scrollHeight - log.scrollTop - log.clientHeight < 40;
const scrollToEnd = log => log.scrollTo(0, log.scrollHeight);
let logsAtEnd = [];
let logWithFocus = null;

document.addEventListener("htmx:beforeSwap", event => {
  const source = event.detail.requestConfig.elt;
  logsAtEnd = source.matches(".following") ? [source.closest(".log")].filter(isAtEnd) : logsAtEnd;
  logWithFocus = source === document.activeElement ? source.closest(".log") : logWithFocus;
});

document.addEventListener("htmx:afterSwap", () => {
  tick();
  logsAtEnd.splice(0).forEach(scrollToEnd);
  // The button that asked for more is gone.
  logWithFocus?.focus({ preventScroll: true });
  logWithFocus = null;
});

document.addEventListener("htmx:beforeRequest", event => {
  if (document.hidden) event.preventDefault();
});

document.addEventListener("htmx:afterRequest", event => {
  const status = event.detail.xhr.status;
  if (status === 401 || status === 403) location.reload();
  else document.getElementById("offline").hidden = status > 0 && status < 500;
});

// A form is sent only once, because a second click would start a second run. A button with data-confirm asks first.
document.addEventListener("submit", event => {
  const form = event.target;
  if (form.method !== "post") return;
  const question = event.submitter?.dataset.confirm;
  if (form.ariaBusy === "true" || (question && !confirm(question))) event.preventDefault();
  else form.ariaBusy = "true";
});

document.querySelectorAll(".log:has(.following)").forEach(scrollToEnd);
tick();
setInterval(tick, 1000);
