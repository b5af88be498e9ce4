"""Tokens and keys that are known by their shape."""

import re
from collections.abc import Iterator

# Spaces separate the shapes of one kind.
# Most lengths are lower bounds, since vendors lengthen their tokens and people paste them cut short.
# To stay linear, a repeat that a failure can follow is bounded, or cannot run over the start of another token.
_SHAPES = {
    "an AWS access key": r"A(?:KIA|SIA|BIA|CCA|3T[A-Z0-9])[A-Z0-9]{16}",
    "an Alibaba Cloud access key": r"LTAI[A-Za-z0-9]{17,21}",
    "an Amazon Bedrock key": r"ABSK[A-Za-z0-9+/]{100,}=* bedrock-api-key-YmVk[A-Za-z0-9+/]{24,}=*",
    "a GitHub token": r"gh[pousr]_[A-Za-z0-9]{30,} github_pat_\w{36,}",
    "a GitLab token": r"gl(?:pat|dt|rt|ptt|ft|cbt|imt|oas|soat|agent|ffct)-[\w-]{20,}(?:(?:\.\w\w)?\.[0-9a-z]{9}\b)?",
    "a GitLab runner token": r"GR1348941[\w-]{20,}",
    "an Anthropic key": r"sk-ant-[a-z]{3,8}\d\d-[\w-]{20,} sk-ant-[\w-]{32,}",
    "an OpenRouter key": r"sk-or-v1-[A-Za-z0-9]{32,}",
    "an OpenAI key": r"sk-(?:proj|svcacct|admin|None)-[\w-]{20,} sk-[A-Za-z0-9]{20}T3BlbkFJ[A-Za-z0-9]{20,}",
    "an API key": r"sk-[A-Za-z0-9]{32,} sk-api-[\w-]{100,}",
    "a Groq key": r"gsk_[A-Za-z0-9]{48,}",
    "an xAI key": r"xai-[A-Za-z0-9]{60}[\w-]* xai-(?=[\w-]{0,30}[A-Z])[\w-]{70,}",
    "a Perplexity key": r"pplx-[A-Za-z0-9]{48,}",
    "a Cerebras key": r"csk-[a-z0-9]{48,}",
    "an NVIDIA key": r"nvapi-[\w-]{60,}",
    "a Replicate token": r"r8_[A-Za-z0-9]{37,}",
    "a Together AI key": r"tgp_v1_[\w-]{43,}",
    "a LangSmith key": r"lsv2_(?:pt|sk)_[0-9a-fA-F]{32}_[0-9a-fA-F]{10}",
    "a Pinecone key": r"pcsk_[A-Za-z0-9]{5,6}_[A-Za-z0-9]{60,}",
    "a Weights & Biases key": r"wandb_v1_\w{77,}",
    "a Hugging Face token": r"hf_[A-Za-z0-9]{30,} api_org_[A-Za-z]{34}",
    "a Slack token": r"xox(?:e\.xox)?[abceoprs]-(?:\d|[A-Za-z0-9]{8})[A-Za-z0-9-]{14,} xapp-\d-[A-Za-z0-9-]{20,}",
    "a Slack cookie": r"xoxd-[\w+/%-]{100,}=*",
    "a Slack webhook": r"hooks\.slack\.com/(?:services|workflows|triggers)/(?:[A-Z0-9]{1,24}/){2,3}[A-Za-z0-9]{16,}",
    "a Discord webhook": r"discord(?:app)?\.com/api/webhooks/\d{17,20}/[\w-]{60,}",
    "a Telegram bot token": r"(?:bot)?\d{8,12}:AA[\w-]{32,}",
    "a Stripe key": r"[sr]k_(?:live|test|prod)_[A-Za-z0-9]{12,}",
    "a Square token": r"sq0atp-[\w-]{22,}",
    "a Meta token": r"EAA[MC][A-Za-z0-9]{100,}",
    "a webhook signing secret": r"whsec_[A-Za-z0-9+/]{32,}=*",
    "a Google API key": r"AIza[\w-]{35,}",
    "a Gemini key": r"AQ\.[\w-]{40,} AQ\.Ab8[\w-]{20,}",
    "a Google OAuth secret": r"GOCSPX-[\w-]{28,} ya29\.(?:c\.)?[\w-]{30,}",
    "an Azure storage key": r"AccountKey=[A-Za-z0-9+/]{86}==",
    "an Azure access key": r"SharedAccessKey=[A-Za-z0-9+/]{32,}=*",
    "an Azure client secret": r"[\w~.]{3}\dQ~[\w~.-]{30,33}[\w~-]",
    "a Supabase key": r"sb_secret_(?=[\w-]{0,30}[A-Z0-9])[\w-]{20,} sbp_(?=[\w-]{0,30}\d)[\w-]{32,}",
    "a Neon key": r"napi_[A-Za-z0-9]{64,}",
    "a MongoDB Atlas secret": r"mdb_sa_sk_[\w-]{40,}",
    "a Vercel token": r"vc[aikpr]_(?=[\w-]{0,30}[A-Z])[\w-]{56,}",
    "a Render key": r"rnd_(?=[a-z]{0,27}[A-Z0-9])[A-Za-z0-9]{28}",
    "a Heroku key": r"HRKU-[\w-]{36,}",
    "a Fly.io token": r"fo1_[\w-]{43,} fm(?:1[ar]|2)_[A-Za-z0-9+/]{100,}=*",
    "a Tailscale key": r"tskey-(?:api|auth|client)-(?=[a-z]{0,20}[A-Z0-9])[\w-]{20,}",
    "a Terraform token": r"[A-Za-z0-9]{14}\.atlasv1\.[\w=-]{60,}",
    "a Pulumi token": r"pul-[0-9a-f]{40}",
    "a Doppler token": r"dp\.pt\.[A-Za-z0-9]{40,}",
    "an OpenShift token": r"sha256~[\w-]{43,}",
    "a CircleCI token": r"CCIPAT_[A-Za-z0-9]{22}_[a-z0-9]{40}",
    "a Buildkite token": r"bkua_[a-z0-9]{40,}",
    "an Artifactory key": r"AKCp[A-Za-z0-9]{68,70} cmVmd[A-Za-z0-9]{59}",
    "an npm token": r"npm_[A-Za-z0-9]{36,}",
    "a PyPI token": r"pypi-AgE[\w-]{50,}",
    "a RubyGems key": r"rubygems_[0-9a-f]{48}",
    "a Docker Hub token": r"dckr_[po]at_[\w-]{27,}",
    "a SendGrid key": r"SG\.[\w-]{20,24}\.[\w-]{39,}",
    "a Brevo key": r"xkeysib-[0-9a-fA-F]{64}-[A-Za-z0-9]{16}",
    "a DigitalOcean token": r"do[opr]_v1_[0-9a-f]{64}",
    "a Shopify token": r"shp(?:at|ca|pa|ss)_[0-9a-fA-F]{32}",
    "a Databricks token": r"dapi[0-9a-f]{32}(?:-\d)?",
    "a PlanetScale token": r"pscale_(?:tkn|oauth|pw)_[\w=.-]{31,}[\w=-]",
    "a Postman key": r"PMAK-[0-9a-fA-F]{24}-[0-9a-fA-F]{34}",
    "a Twilio key": r"SK[0-9a-fA-F]{32}",
    "a Linear key": r"lin_api_[A-Za-z0-9]{40,}",
    "a Notion token": r"ntn_\d{11}[A-Za-z0-9]{35,}",
    "an Airtable token": r"pat[A-Za-z0-9]{14}\.[0-9a-f]{64}",
    "a Figma token": r"figd_[\w-]{38,}",
    "an Apify token": r"apify_api_[A-Za-z0-9]{34,}",
    "a PostHog key": r"phx_(?=[\w-]{0,30}[A-Z])[\w-]{41,}",
    "a Sourcegraph token": r"sgp_(?:[0-9a-fA-F]{16}_|local_)?[0-9a-fA-F]{40}",
    "an Atlassian token": r"ATATT3[\w=-]{100,}",
    "a Sentry token": r"sntryu_[0-9a-f]{64} sntrys_eyJ[\w+/=]{60,}",
    "a Grafana token": r"glsa_[A-Za-z0-9]{32}_[0-9a-fA-F]{8} glc_[A-Za-z0-9+/]{32,}=* eyJrIjoi[A-Za-z0-9+/]{40,}=*",
    "a Vault token": r"hv[sb]\.[\w-]{90,}",
    "a 1Password token": r"ops_eyJ[\w+/-]{250,}=*",
    "a 1Password secret key": r"A3-[A-Z0-9]{6}-[A-Z0-9]{6}-?[A-Z0-9]{5}(?:-[A-Z0-9]{5}){3}",
    "an age private key": r"AGE-SECRET-KEY-1[A-Z0-9]{58}",
    "a JSON Web Token": r"eyJ[A-Za-z0-9]{12,}\.ey[\w-]{8,}\.[\w-]{10,}",
}
_KINDS = [kind for kind, shapes in _SHAPES.items() for _ in shapes.split()]
# A token may also follow an escape, as in `\n` or `%3D`. The empty group that tells the shapes apart comes last,
# since `re` skips an alternative fastest when it starts with a literal.
_TOKEN = (
    r"(?a)(?:(?<![A-Za-z0-9])|(?<=\\[nrt])|(?<=%[23][0-9A-D]))"
    rf"(?:{'|'.join(f'{shape}()' for shapes in _SHAPES.values() for shape in shapes.split())})(?![A-Za-z0-9])"
)
_TOKEN_CHARACTERS = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-.+/=:~%"
_RUNS = bytes(ord("#" if byte in _TOKEN_CHARACTERS else " ") for byte in range(256))
_SHORTEST_RUN = b"#" * 20
_AWS_SECRET = (
    r"(?ai)(?:aws[ _-]?secret(?:[ _-]?key)?|secret[ _-]?access[ _-]?key)[ \t*`\"':=]{1,8}(?:is `?)?"
    r"([a-z0-9+/]{40})(?![a-z0-9+/])"
)
"""AWS's secret keys have no prefix, so they are known by their label."""
_BLANK_TOKEN = (
    r"EXAMPLE(?:KEY)?\Z|(?i:x{8}[-_.=]*\Z|(?<![a-z0-9])your[-_]?(?:[a-z]{1,12}[-_]){0,3}(?:api|key|token|secret))"
)


def tokens(text: str) -> Iterator[tuple[int, int, str]]:
    """Tries the shapes only in long runs of the characters that tokens are made of, which prose has few of."""
    runs = text.encode("ascii", "replace").translate(_RUNS) + b" "
    end = 0
    while (start := runs.find(_SHORTEST_RUN, end)) >= 0:
        end = runs.find(b" ", start)
        for match in re.compile(_TOKEN).finditer(text, start, end):
            if match.lastindex and not re.search(_BLANK_TOKEN, match[0]):
                yield *match.span(), _KINDS[match.lastindex - 1]
        if end - start >= 40:
            for match in re.compile(_AWS_SECRET).finditer(text, max(0, start - 40), end):
                if not re.search(_BLANK_TOKEN, match[1]):
                    yield *match.span(1), "an AWS secret key"
