"""Every host, found by listing this package."""

from importlib import import_module
from pkgutil import iter_modules

from recall_ls.core import hosts
from recall_ls.core.hosts.host import Host

_modules = [
    import_module(f"{hosts.__name__}.{found.name}")
    for found in iter_modules(hosts.__path__)
    if found.name != "registry"
]
HOSTS: list[Host] = sorted((module.HOST for module in _modules if hasattr(module, "HOST")), key=lambda host: host.order)
