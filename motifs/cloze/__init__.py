"""How well counts predict hidden events. Imports counting and the layers below."""
