"""Plans whose every Route leads to the scripted model, which tells them apart by name."""


def route(model, name, effort=None):
    return {"provider": "compatible", "model": name, "baseUrl": model.base_url} | ({"effort": effort} if effort else {})


def give_plan(chat, orchestrator, **rest):
    revision = chat.host.call("modelPlan", slug=chat.slug)["revision"]
    plan = {"orchestrator": orchestrator, **rest}
    return chat.host.call("modelPlanSet", slug=chat.slug, plan=plan, expectedRevision=revision)


def asked(model):
    return [request.body["model"] for request in model.requests]
