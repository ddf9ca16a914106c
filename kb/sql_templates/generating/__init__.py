"""Proposes candidate templates from a source's semantic layer, by rule and with the chat model."""
