package inn;

import lombok.Value;

@Value
public class Guest {
    @lombok.NonNull
    String name;
}
