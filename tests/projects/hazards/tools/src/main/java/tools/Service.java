package tools;

public class Service {
    public int real() {
        return 1; // ran by spies
    }

    public int stubbed() {
        return 2; // ran by none
    }

    public static int fixed() {
        return 3; // ran by mocksStatics
    }

    public static int inJar() {
        return 4; // ran by forks:usesAnotherModulesJar
    }

    @Generated
    public int fromLombok() {
        return 5; // not in the program
    }
}
