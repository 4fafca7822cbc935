"""The Bot Marketplace: a catalog of public GitHub repositories that carry the topic `botharness-bot`."""
