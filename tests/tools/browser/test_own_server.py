from botharness.testing import call, send


def test_localhost_leads_to_the_bots_own_server(bot, model):
    serve = call("job_start", command="python3 -m http.server -b 127.0.0.1 8123", port=8123)
    model.play(serve, call("bash", command="until curl -s localhost:8123; do sleep .05; done"), send("Up"))
    bot.ask("Serve it")
    assert "Directory listing" in bot.first("open", url="http://localhost:8123/")
