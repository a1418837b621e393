# --- super() follows the method resolution order
class Base:
    def size(self): return 1
class Plus(Base):
    def size(self): return super().size() + 1
class Times(Base):
    def size(self): return super().size() * 10
class Both(Plus, Times): pass
Both().size()  # => 11

# --- Properties and special methods
class Slice:
    def __init__(self, hosts): self.hosts = hosts
    @property
    def chips(self): return self.hosts * 4
    def __len__(self): return self.hosts
    def __add__(self, other): return Slice(self.hosts + other.hosts)
(Slice(1) + Slice(2)).chips  # => 12
bool(Slice(0))  # => False

# --- A dataclass
from dataclasses import dataclass, field, replace
@dataclass
class Config:
    workers: int = 2
    zones: list = field(default_factory=list)
    def __post_init__(self): self.total = self.workers * 4
replace(Config(), workers=3).total  # => 12
Config() == Config(2, [])  # => True

# --- A pydantic model converts its fields
from pydantic import BaseModel, Field
class Config(BaseModel):
    workers: int = Field(default=2)
    gpus: float = 0.5
Config().workers, Config(workers="8").workers  # => (2, 8)

# --- An enum's member equals its value only in an IntEnum
import enum
class Plain(enum.Enum):
    ONE = 1
class Number(enum.IntEnum):
    ONE = 1
Plain.ONE == 1, Number.ONE == 1  # => (False, True)
