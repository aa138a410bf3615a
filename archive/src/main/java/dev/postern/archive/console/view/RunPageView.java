package dev.postern.archive.console.view;

/** @param transcript its first piece; the page then follows it by itself */
public record RunPageView(RunView run, LogView transcript) {}
